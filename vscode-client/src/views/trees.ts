import { type TreeView, window } from "vscode";
import { counted } from "../ui/text";
import type { Memory } from "./memory";
import { queueRow, type Row, storeRow } from "./rows";

export function showTrees(memory: Memory): { dispose(): unknown }[] {
  const tree = (id: string, roots: () => Row[]): TreeView<Row> =>
    window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: memory.onDidChange,
        getTreeItem: (row) => row,
        getChildren: (row) => (row ? row.children?.() : roots()),
      },
    });
  const stores = tree("memls.stores", () => memory.listings.map(storeRow));
  const queue = tree("memls.queue", () => memory.queue.map(queueRow));
  const badge = memory.onDidChange(() => {
    const value = memory.queue.length;
    queue.badge = { value, tooltip: `${counted(value, "file")} to review` };
  });
  return [stores, queue, badge];
}
