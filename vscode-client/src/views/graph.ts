/** The server's graph page in a webview, one for each store. The page keeps its own view, in the webview's state. */

import { commands, Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import type { Store } from "../protocol";
import type { Server } from "../server/server";
import { isSame, isWithin } from "../ui/files";
import { log, reporting } from "../ui/notify";
import { SCRIPTS_ONLY } from "../ui/page";
import { pickStore } from "../ui/pick";
import { messageOf, plain } from "../ui/text";
import type { Memory } from "./memory";

const VIEW_TYPE = "memls.graph";
const PAUSE_MILLISECONDS = 1500;

interface Drawing {
  text: string;
  notes: string[];
}

export class Graphs {
  private readonly tabs = new Map<string, GraphTab>();

  constructor(
    private readonly server: Server,
    private readonly memory: Memory,
  ) {
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel, state: unknown) => reporting(() => this.restore(panel, state)),
    });
  }

  /** Opens on the neighbours of the note at `path`, or else of the active one. `path` may also be a store's root. */
  async show(path?: string): Promise<void> {
    const active = window.activeTextEditor?.document.fileName;
    const stores = await this.server.request<Store[]>("stores");
    const store =
      storeAround(stores, path ?? active) ??
      (stores.length === 1 ? stores[0] : undefined) ??
      (await pickStore({ title: "Show Graph", prompt: "Which store?" }, stores));
    const file = path && !isSame(path, store.root) ? path : active;
    const drawing = await draw(this.server, store.root);
    const centre = noteAt(drawing, file);
    const tab = this.tabs.get(store.root) ?? this.create(store, centre ? ViewColumn.Beside : ViewColumn.Active);
    tab.display(drawing);
    tab.tell(centre, true);
    tab.panel.reveal();
  }

  private create(store: Store, column: ViewColumn): GraphTab {
    const options = { ...SCRIPTS_ONLY, retainContextWhenHidden: true };
    return this.adopt(window.createWebviewPanel(VIEW_TYPE, `Graph: ${plain(store.label)}`, column, options), store.root);
  }

  private adopt(panel: WebviewPanel, root: string): GraphTab {
    const tab = new GraphTab(panel, () => draw(this.server, root));
    const following = [
      this.memory.onDidChange(() => {
        if (this.server.isRunning) tab.outdate();
      }),
      window.onDidChangeActiveTextEditor((editor) => {
        tab.tell(editor?.document.fileName, false);
      }),
    ];
    panel.onDidDispose(() => {
      for (const each of following) each.dispose();
      this.tabs.delete(root);
    });
    this.tabs.set(root, tab);
    return tab;
  }

  /** Fills a tab that a reload brought back. It is closed if its store is gone, or has another tab by now. */
  private async restore(panel: WebviewPanel, state: unknown): Promise<void> {
    const saved = (state as { store?: unknown } | null | undefined)?.store;
    const store = (await this.server.request<Store[]>("stores")).find(({ root }) => root === saved);
    const drawing = store && (await draw(this.server, store.root));
    if (!store || !drawing || this.tabs.has(store.root)) {
      panel.dispose();
      return;
    }
    panel.webview.options = SCRIPTS_ONLY;
    this.adopt(panel, store.root).display(drawing);
  }
}

class GraphTab {
  private drawing: Drawing = { text: "", notes: [] };
  private isOutdated = false;
  private isReady = false;
  private pause: NodeJS.Timeout | undefined;
  /** What the page is told once it has loaded. */
  private waiting: object[] = [];

  constructor(
    readonly panel: WebviewPanel,
    private readonly drawAgain: () => Promise<Drawing>,
  ) {
    panel.onDidChangeViewState(() => this.refresh());
    panel.onDidDispose(() => {
      clearTimeout(this.pause);
    });
    panel.webview.onDidReceiveMessage((message: unknown) => reporting(() => this.receive(message)));
  }

  display(drawing: Drawing): void {
    if (drawing.text === this.drawing.text) return;
    this.drawing = drawing;
    this.isReady = false;
    this.panel.webview.html = drawing.text;
  }

  /** Tells the page which note the user is on and, with `isCentre`, to show its neighbours. */
  tell(file: string | undefined, isCentre: boolean): void {
    const current = noteAt(this.drawing, file);
    if (current) this.waiting.push({ current, isCentre });
    this.flush();
  }

  /** Drawing a big store holds up the server, so it waits for a pause in the changes. */
  outdate(): void {
    this.isOutdated = true;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => void this.refresh(), PAUSE_MILLISECONDS);
  }

  private flush(): void {
    if (this.isReady) for (const message of this.waiting.splice(0)) void this.panel.webview.postMessage(message);
  }

  private async refresh(): Promise<void> {
    if (!this.isOutdated || !this.panel.visible) return;
    this.isOutdated = false;
    try {
      this.display(await this.drawAgain());
    } catch (error) {
      log.warn(`The graph was not redrawn: ${messageOf(error)}`);
    }
  }

  /** The page shows untrusted text, so it may open only what the server drew. */
  private async receive(message: unknown): Promise<void> {
    const { isReady, open } = (message ?? {}) as { isReady?: unknown; open?: unknown };
    if (isReady) {
      this.isReady = true;
      this.flush();
    } else if (typeof open === "string" && this.drawing.notes.includes(open)) {
      const column = this.panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
      await commands.executeCommand("vscode.open", Uri.file(open), column);
    }
  }
}

function draw(server: Server, root: string): Promise<Drawing> {
  return server.request<Drawing>("graph", { store: root, format: "html" });
}

/** The server's spelling of `file`, if it is a note of the drawing. */
function noteAt(drawing: Drawing, file: string | undefined): string | undefined {
  return file ? drawing.notes.find((note) => isSame(note, file)) : undefined;
}

/** The innermost store that holds `path`. */
function storeAround(stores: Store[], path: string | undefined): Store | undefined {
  const around = stores.filter(({ root }) => path && isWithin(path, root));
  return around.sort((one, other) => other.root.length - one.root.length)[0];
}
