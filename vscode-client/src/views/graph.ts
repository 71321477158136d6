/** The server's graph page in a webview, one for each store. */

import { commands, Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import type { Entry, Store } from "../protocol";
import type { Server } from "../server/server";
import { isSame } from "../ui/files";
import { log, reporting } from "../ui/notify";
import { pickStore } from "../ui/pick";
import { messageOf, plain } from "../ui/text";
import type { Memory } from "./memory";

export class Graphs {
  private readonly panels = new Map<string, WebviewPanel>();

  constructor(
    private readonly server: Server,
    private readonly memory: Memory,
  ) {}

  async show(root?: string): Promise<void> {
    const stores = (await this.server.request<Store[]>("stores")).filter((store) => !root || store.root === root);
    const only = stores.length === 1 ? stores[0] : undefined;
    const store = only ?? (await pickStore({ title: "Show Graph", prompt: "Which store?" }, stores));
    const html = await this.page(store);
    const panel = this.panels.get(store.root) ?? this.create(store);
    panel.webview.html = html;
    panel.reveal();
  }

  private create(store: Store): WebviewPanel {
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [], retainContextWhenHidden: true };
    const panel = window.createWebviewPanel("memls.graph", `Graph: ${plain(store.name)}`, ViewColumn.Active, options);
    // Setting the same page again does nothing, so zoom survives edits that leave the graph alone.
    const redraw = async () => {
      try {
        if (panel.visible && this.server.isRunning) panel.webview.html = await this.page(store);
      } catch (error) {
        log.warn(`The graph was not redrawn: ${messageOf(error)}`);
      }
    };
    const following = this.memory.onDidChange(redraw);
    panel.onDidChangeViewState(redraw);
    panel.webview.onDidReceiveMessage((message: unknown) => reporting(() => this.open(store, panel, message)));
    panel.onDidDispose(() => {
      following.dispose();
      this.panels.delete(store.root);
    });
    this.panels.set(store.root, panel);
    return panel;
  }

  private async page(store: Store): Promise<string> {
    return (await this.server.request<{ text: string }>("graph", { store: store.root, format: "html" })).text;
  }

  /** The page shows untrusted text, so it may open only what the server lists as the store's. */
  private async open(store: Store, panel: WebviewPanel, message: unknown): Promise<void> {
    const wanted = (message as { open?: unknown } | null)?.open;
    if (typeof wanted !== "string") return;
    const entries = await this.server.request<Entry[]>("entries", { store: store.root });
    const entry = entries.find(({ path }) => isSame(path, wanted));
    const column = panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
    if (entry) await commands.executeCommand("vscode.open", Uri.file(entry.path), column);
  }
}
