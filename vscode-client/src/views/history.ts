/** The changes to a note or a store as a list, and each change in the diff editor, with Restore. */

import * as path from "node:path";
import {
  commands,
  EventEmitter,
  TabInputTextDiff,
  type TextDocumentContentProvider,
  ThemeIcon,
  TreeItem,
  Uri,
  window,
  workspace,
} from "vscode";
import { coalesced } from "../coalesced";
import { perform } from "../operations/flow";
import { activeFolder } from "../operations/interview";
import type { Preview } from "../operations/preview";
import type { Arguments, BlamedLine, Change, Version } from "../protocol";
import type { Server } from "../server/server";
import { shortPath } from "../ui/files";
import { log, Obstacle } from "../ui/notify";
import { pick } from "../ui/pick";
import { cancellable } from "../ui/progress";
import { dotted, messageOf, plain } from "../ui/text";

const SCHEME = "memls-version";
const MOST_CHANGES = 200;
const ICONS = { created: "diff-added", changed: "diff-modified", moved: "diff-renamed", deleted: "diff-removed" };

/** One change, as `show-version` takes it. */
interface Place {
  entry: string;
  id: string;
}

export class History implements TextDocumentContentProvider {
  private readonly changed = new EventEmitter<void>();
  private readonly view = window.createTreeView<Change>("memls.history", {
    treeDataProvider: {
      onDidChangeTreeData: this.changed.event,
      getTreeItem: (change) => row(change, Boolean(this.scope?.entry)),
      getChildren: (change) => (change ? [] : this.changes),
    },
  });
  private scope: Arguments | undefined;
  private changes: Change[] = [];
  readonly subscriptions: { dispose(): unknown }[];

  constructor(
    private readonly server: Server,
    private readonly preview: Preview,
  ) {
    const renew = coalesced(() => this.renew());
    this.subscriptions = [
      this.view,
      server.onDidChange(renew),
      this.view.onDidChangeVisibility(renew),
      workspace.registerTextDocumentContentProvider(SCHEME, this),
    ];
  }

  async ofNote(file = activeNote()): Promise<void> {
    await this.show({ entry: file }, path.basename(file));
    if (this.changes[0]) await this.open(this.changes[0]);
    // The list had no rows to take the keys when it first appeared.
    await commands.executeCommand("memls.history.focus");
  }

  async ofStore(root?: string): Promise<void> {
    await this.show(root ? { store: root } : activeFolder(), root ? path.basename(root) : "all memory");
  }

  /** Opens the change that last wrote the cursor's line. */
  async ofLine(): Promise<void> {
    const [entry, editor] = [activeNote(), window.activeTextEditor];
    if (editor?.document.isDirty) throw new Obstacle("Save the note first. Its history knows only saved lines.");
    const lines = await this.server.request<BlamedLine[]>("blame", { entry });
    await this.show({ entry }, path.basename(entry));
    const change = this.changes.find(({ id }) => id === lines[editor?.selection.active.line ?? 0]?.id);
    if (!change) throw new Obstacle("No listed change wrote this line.");
    await this.open(change);
  }

  async open(change: Change): Promise<void> {
    const side = (name: keyof Version) => {
      // VS Code keeps a document's text by URI, and an uncommitted change has no id of its own.
      const query = JSON.stringify({ entry: change.path, id: change.id, time: change.time, side: name });
      return Uri.file(change.path).with({ scheme: SCHEME, query });
    };
    const title = `${plain(path.basename(change.path))} (${dotted(when(change), change.by)})`;
    await commands.executeCommand("vscode.diff", side("before"), side("text"), title, { preserveFocus: true });
  }

  async provideTextDocumentContent({ query }: Uri): Promise<string> {
    const { entry, id, side } = JSON.parse(query) as Place & { side: "before" | "text" };
    return (await this.server.request<Version>("show-version", { entry, id }))[side] ?? "";
  }

  /** For a row of the list, or else for the diff in the editor. */
  async restore(target: unknown): Promise<void> {
    const { entry, id } = placeOf(target);
    const { offers } = await this.server.request<Version>("show-version", { entry, id });
    if (!offers[0]) throw new Obstacle("This is the note's only version.");
    const items = offers.map((offer) => ({ label: offer.title, offer }));
    const { offer } = offers[1] ? await pick({ title: "Restore", prompt: "What should come back?" }, items) : { offer: offers[0] };
    await perform(this.server, this.preview, offer.command, offer.arguments);
  }

  private async show(scope: Arguments, name: string): Promise<void> {
    const asked = { ...scope, limit: MOST_CHANGES };
    this.changes = await cancellable("History", (token) => this.server.request<Change[]>("log", asked, token));
    this.scope = asked;
    this.view.description = plain(name);
    this.changed.fire();
    await commands.executeCommand("setContext", "memls.hasHistory", true);
    await commands.executeCommand("memls.history.focus");
  }

  private async renew(): Promise<void> {
    const scope = this.scope;
    // Typing changes no history.
    if (!scope || !this.view.visible || !this.server.isRunning || window.activeTextEditor?.document.isDirty) return;
    try {
      const changes = await this.server.request<Change[]>("log", scope);
      if (scope !== this.scope || JSON.stringify(changes) === JSON.stringify(this.changes)) return;
      this.changes = changes;
      this.changed.fire();
    } catch (error) {
      log.warn(`The history was not refreshed: ${messageOf(error)}`);
    }
  }
}

function row(change: Change, isOfOneNote: boolean): TreeItem {
  const { path: file, by, session, summary } = change;
  const item = new TreeItem(isOfOneNote ? when(change) : plain(path.basename(file)));
  item.id = `${change.id}\n${file}`;
  item.description = dotted(!isOfOneNote && when(change), by, summary ?? change.change);
  item.iconPath = new ThemeIcon(ICONS[change.change]);
  const facts = dotted(change.change, when(change), by, session && `session ${session}`);
  item.tooltip = [plain(shortPath(file)), facts, dotted(summary)].join("\n").trim();
  item.command = { title: "Show the Change", command: "memls.ui.showChange", arguments: [change] };
  return item;
}

function when({ time }: Change): string {
  // This locale writes the year first, as the terminal does.
  return new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
}

function activeNote(): string {
  const uri = window.activeTextEditor?.document.uri;
  if (uri?.scheme !== "file" && uri?.scheme !== SCHEME) throw new Obstacle("Open a note first.");
  return uri.fsPath;
}

function placeOf(target: unknown): Place {
  if (target && !(target instanceof Uri)) return { entry: (target as Change).path, id: (target as Change).id };
  const { input } = window.tabGroups.activeTabGroup.activeTab ?? {};
  const uri = target instanceof Uri ? target : input instanceof TabInputTextDiff ? input.modified : undefined;
  if (uri?.scheme !== SCHEME) throw new Obstacle('Open a change first, with "memls: Show History of This Note".');
  return JSON.parse(uri.query) as Place;
}
