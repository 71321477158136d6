/** The Stores view and the review queue. */

import { EventEmitter, window, workspace } from "vscode";
import { log } from "../ui/notify";
import { counted, messageOf } from "../ui/text";
import { Badges } from "./badges";
import type { Memory } from "./memory";
import { queueRow, type Row } from "./rows";
import { rowOf, storeRow } from "./stores";

export function showTrees(memory: Memory): { dispose(): unknown }[] {
  return [...showStores(memory), ...showQueue(memory)];
}

function showStores(memory: Memory): { dispose(): unknown }[] {
  const changed = new EventEmitter<void>();
  const badges = new Badges();
  let roots: Row[] = [];
  let revealed: string | undefined;
  const view = window.createTreeView<Row>("memls.stores", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => badges.attach(row),
      getChildren: (row) => (row ? row.children?.() : roots),
      getParent: (row) => row.parent,
    },
  });

  /** Once for each file, so that a group which the user has closed stays closed. */
  function revealOpenNote(): void {
    const file = window.activeTextEditor?.document.fileName;
    if (!view.visible || !file || file === revealed) return;
    const row = rowOf(file, roots);
    revealed = row && file;
    if (!row) return;
    view.reveal(row).then(undefined, (error: unknown) => {
      revealed = undefined;
      log.debug(`The open note was not revealed: ${messageOf(error)}`);
    });
  }

  function draw(): void {
    roots = memory.listings.map(storeRow);
    changed.fire();
    revealOpenNote();
  }

  return [
    view,
    ...badges.subscriptions,
    memory.onDidChange(draw),
    workspace.onDidChangeWorkspaceFolders(draw),
    view.onDidChangeVisibility(revealOpenNote),
    window.onDidChangeActiveTextEditor(revealOpenNote),
  ];
}

function showQueue(memory: Memory): { dispose(): unknown }[] {
  const view = window.createTreeView<Row>("memls.queue", {
    treeDataProvider: {
      onDidChangeTreeData: memory.onDidChange,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? [] : memory.queue.map(queueRow)),
    },
  });
  const badge = memory.onDidChange(() => {
    const value = memory.queue.length;
    view.badge = { value, tooltip: `${counted(value, "file")} to review` };
  });
  return [view, badge];
}
