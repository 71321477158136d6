/** The view of what an agent reads when it works on the open file. */

import * as path from "node:path";
import { EventEmitter, ThemeColor, ThemeIcon, TreeItemCollapsibleState, Uri, window, workspace } from "vscode";
import { activeFolder } from "../operations/interview";
import type { LoadedFile } from "../protocol";
import type { Server } from "../server/server";
import { shortPath } from "../ui/files";
import { counted, dotted, plain } from "../ui/text";
import { fileRow, Row } from "./rows";

const AGENTS: Record<string, string> = {
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  cursor: "Cursor",
  copilot: "Copilot",
};

export function showContext(server: Server): { dispose(): unknown }[] {
  const changed = new EventEmitter<void>();
  let files: LoadedFile[] = [];
  let asked: { folder?: unknown; path?: string } = {};
  const view = window.createTreeView<Row>("memls.context", {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children?.() : sections(files)),
    },
  });

  async function follow(): Promise<void> {
    const uri = window.activeTextEditor?.document.uri;
    // A preview or a panel that takes the focus leaves the view as it is.
    if (uri?.scheme === "file" && workspace.getWorkspaceFolder(uri)) {
      asked = { ...activeFolder(), path: uri.fsPath };
    }
    // The file's folder may have left the window.
    if (asked.path && !workspace.getWorkspaceFolder(Uri.file(asked.path))) asked = {};
    const mine = asked;
    const agent = workspace.getConfiguration("memls", mine.path ? Uri.file(mine.path) : null).get("agent", "claude");
    view.description = dotted(AGENTS[agent] ?? agent, path.basename(mine.path ?? ""));
    if (!view.visible || !server.isRunning) return;
    const answer = await server.request<LoadedFile[]>("context", { ...mine, agent }).catch(() => []);
    if (mine !== asked || JSON.stringify(answer) === JSON.stringify(files)) return;
    files = answer;
    changed.fire();
  }

  const events = [server.onDidChange, view.onDidChangeVisibility, window.onDidChangeActiveTextEditor];
  return [
    view,
    ...events.map((event) => event(() => void follow())),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("memls.agent") && follow()),
  ];
}

function sections(files: LoadedFile[]): Row[] {
  return [...new Set(files.map((file) => file.when))].map((when) => {
    const here = files.filter((file) => file.when === when);
    const skills = here.filter((file) => file.kind === "skill");
    const tops = here.filter((file) => file.kind !== "skill" && !here.some((each) => each.path === file.imported_by));
    const rows = () => [
      ...tops.map((file) => loadedRow(file, here)),
      ...(skills.length ? [group("Skills", skills, false, () => skills.map((file) => loadedRow(file, [])))] : []),
    ];
    return group(when.charAt(0).toUpperCase() + when.slice(1), here, when !== "on demand", rows);
  });
}

function group(label: string, files: LoadedFile[], isOpen: boolean, children: () => Row[]): Row {
  const row = new Row(label, isOpen ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed);
  const total = files.reduce((sum, file) => sum + file.tokens, 0);
  row.description = `about ${counted(total, "token")}`;
  row.children = children;
  return row;
}

function loadedRow(file: LoadedFile, all: LoadedFile[]): Row {
  const name = path.basename(file.kind === "skill" ? path.dirname(file.path) : file.path);
  const row = fileRow(plain(name), file.path, file.cut_at_line ?? undefined);
  const imported = all.filter((each) => each.imported_by === file.path);
  row.description = dotted(...file.marks, counted(file.tokens, "token"), file.reason);
  row.tooltip = [dotted(shortPath(file.path)), row.description].join("\n");
  if (file.marks.length) row.iconPath = new ThemeIcon("warning", new ThemeColor("list.warningForeground"));
  else row.iconPath = new ThemeIcon("note");
  if (imported.length) {
    row.collapsibleState = TreeItemCollapsibleState.Expanded;
    row.children = () => imported.map((each) => loadedRow(each, all));
  }
  return row;
}
