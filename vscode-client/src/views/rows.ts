/** The rows of the Memory view. */

import { Range, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import type { Entry } from "../protocol";
import { shortPath } from "../ui/files";
import { counted, dotted, plain } from "../ui/text";
import { entryIcon } from "./icons";
import type { Listing } from "./memory";

export class Row extends TreeItem {
  /** What a command from this row's menu acts on. */
  path?: string;
  children?: () => Row[];
}

export function storeRow({ store, entries }: Listing): Row {
  const row = new Row(plain(store.name), TreeItemCollapsibleState.Expanded);
  row.id = row.path = store.root;
  row.contextValue = "store";
  row.iconPath = new ThemeIcon("database");
  row.description = dotted(store.layout, store.tier, counted(store.entries, "entry", "entries"));
  row.tooltip = plain(store.root);
  row.children = () => {
    const current = entries.filter((entry) => !entry.retired);
    return [
      ...(store.index ? [indexRow(store.index.path, store.index.lines, store.index.line_limit)] : []),
      ...current.filter((entry) => entry.role !== "source").map((entry) => entryRow(entry, entry.trust ?? entry.type)),
      ...group(
        store.root,
        "Raw sources",
        current.filter((entry) => entry.role === "source"),
      ),
      ...group(
        store.root,
        "Retired",
        entries.filter((entry) => entry.retired),
      ),
    ];
  };
  return row;
}

export function queueRow(entry: Entry): Row {
  return entryRow(entry, dotted(entry.review, entry.role === "source" && "raw source"));
}

function indexRow(path: string, lines: number, limit: number | null): Row {
  const row = fileRow("Index", path);
  row.iconPath = new ThemeIcon("list-unordered");
  row.description = limit ? `${lines} of ${counted(limit, "line")}` : counted(lines, "line");
  return row;
}

function group(root: string, label: string, entries: Entry[]): Row[] {
  if (!entries.length) return [];
  const row = new Row(label, TreeItemCollapsibleState.Collapsed);
  row.id = `${root}\n${label}`;
  row.iconPath = new ThemeIcon("folder-library");
  row.description = String(entries.length);
  row.children = () => entries.map((entry) => entryRow(entry, entry.retired ?? entry.trust));
  return [row];
}

function entryRow(entry: Entry, description: string | null): Row {
  const row = fileRow(plain(entry.title), entry.path);
  const kind = entry.role === "source" ? "source" : "entry";
  row.contextValue = entry.retired ? "retired" : entry.trust === "quarantined" ? "quarantined" : kind;
  row.iconPath = entryIcon(entry);
  row.description = dotted(description);
  // A string, which VS Code shows as it is; a MarkdownString would be rendered.
  row.tooltip = [dotted(shortPath(entry.path)), dotted(entry.summary), dotted(entry.type, entry.trust, entry.updated)]
    .filter(Boolean)
    .join("\n");
  return row;
}

/** `line` counts from 1. */
export function fileRow(label: string, path: string, line?: number): Row {
  const options = line ? { selection: new Range(line - 1, 0, line - 1, 0) } : {};
  const row = new Row(label);
  row.path = path;
  row.command = { title: "Open", command: "vscode.open", arguments: [Uri.file(path), options] };
  return row;
}
