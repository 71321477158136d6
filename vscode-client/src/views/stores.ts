/** The tree of one store. The server says where each entry belongs; rows are made when their group is opened. */

import { ThemeIcon, TreeItemCollapsibleState, Uri, workspace } from "vscode";
import type { Entry } from "../protocol";
import { isSame } from "../ui/files";
import { counted, dotted, plain } from "../ui/text";
import type { Listing } from "./memory";
import { entryRow, indexRow, Row } from "./rows";

const SHELVES = {
  reports: { label: "Reports", icon: "calendar" },
  sources: { label: "Raw sources", icon: "library" },
  retired: { label: "Retired", icon: "archive" },
};
/** A store with no more entries than this is shown with its groups open. */
const SMALL_STORE = 15;
const LONGEST_LIST = 200;

export function storeRow({ store, entries }: Listing): Row {
  const { index } = store;
  const row = branch(store.root, store.label, "database", entries, () => {
    const unshelved = entries.filter(({ shelf }) => !shelf);
    const groups = rowsBelow(store.root, unshelved, 0, entries.length <= SMALL_STORE);
    const shelves = Object.entries(SHELVES).flatMap(([name, { label, icon }]) => {
      const members = entries.filter(({ shelf }) => shelf === name);
      const id = `${store.root}\n${name}`;
      return members.length ? [branch(id, label, icon, members, () => rowsBelow(id, members, 0, false))] : [];
    });
    return [...(index ? [indexRow(index.path, index.lines, index.line_limit)] : []), ...groups, ...shelves];
  });
  if (index) row.files?.push(index.path);
  row.collapsibleState = TreeItemCollapsibleState.Expanded;
  row.path = store.root;
  row.contextValue = "store";
  row.description = dotted(folderOf(store.root), counted(store.entries, "entry", "entries"), store.layout, store.tier);
  row.tooltip = plain(store.root);
  return row;
}

/** The row of a file, at any depth. */
export function rowOf(file: string, rows: Row[]): Row | undefined {
  const holder = rows.find((row) => row.files?.some((each) => isSame(each, file)));
  return holder ? rowOf(file, holder.children?.() ?? []) : rows.find(({ path }) => path && isSame(path, file));
}

/** Stores in different folders of a window often have one name. */
function folderOf(root: string): string | undefined {
  const hasSeveral = (workspace.workspaceFolders?.length ?? 0) > 1;
  return hasSeveral ? workspace.getWorkspaceFolder(Uri.file(root))?.name : undefined;
}

function rowsBelow(parent: string, entries: Entry[], depth: number, isOpen: boolean): Row[] {
  const groups = new Map<string | undefined, Entry[]>();
  for (const entry of entries) {
    const members = groups.get(entry.group[depth]);
    if (members) members.push(entry);
    else groups.set(entry.group[depth], [entry]);
  }
  const rows = [...groups].flatMap(([label, members]) => {
    if (label === undefined) return [];
    const id = `${parent}\n/${label}`;
    const row = branch(id, label, "folder", members, () => rowsBelow(id, members, depth + 1, isOpen));
    if (isOpen) row.collapsibleState = TreeItemCollapsibleState.Expanded;
    return [row];
  });
  return [...rows, ...leaves(parent, groups.get(undefined) ?? [])];
}

/** A very long list is cut into alphabetical ranges, since VS Code is slow to take in thousands of rows. */
function leaves(parent: string, entries: Entry[]): Row[] {
  const rows = (some: Entry[]) => some.map((entry) => Object.assign(leaf(entry), { id: `${parent}\n${entry.path}` }));
  if (entries.length <= LONGEST_LIST) return rows(entries);
  return Array.from({ length: Math.ceil(entries.length / LONGEST_LIST) }, (_, number) => {
    const some = entries.slice(number * LONGEST_LIST, (number + 1) * LONGEST_LIST);
    const label = [some[0], some.at(-1)].map((entry) => entry?.title.slice(0, 14).trim()).join(" … ");
    return branch(`${parent}\n${number}`, label, "list-flat", some, () => rows(some));
  });
}

function leaf(entry: Entry): Row {
  const isTypeShown = entry.type !== null && entry.group.includes(entry.type);
  return entryRow(entry, entry.retired ?? entry.trust ?? (isTypeShown ? null : entry.type));
}

function branch(id: string, label: string, icon: string, entries: Entry[], children: () => Row[]): Row {
  const row = new Row(plain(label), TreeItemCollapsibleState.Collapsed);
  row.id = id;
  // VS Code would leave the icon named "folder" to the file icon theme, and the default one has none.
  row.iconPath = new ThemeIcon(icon === "folder" ? "symbol-folder" : icon);
  row.description = entries.length.toLocaleString("en");
  row.tooltip = dotted(label, counted(entries.length, "file"));
  row.files = entries.map(({ path }) => path);
  let made: Row[] | undefined;
  row.children = () => (made ??= children().map((child) => Object.assign(child, { parent: row })));
  return row;
}
