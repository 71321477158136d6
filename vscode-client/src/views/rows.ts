/** The rows of the Memory view. */

import { Range, ThemeIcon, TreeItem, Uri } from "vscode";
import type { Entry } from "../protocol";
import { shortPath } from "../ui/files";
import { counted, dotted, plain } from "../ui/text";
import { entryIcon } from "./icons";

export class Row extends TreeItem {
  /** What a command from this row's menu acts on. */
  path?: string;
  children?: () => Row[];
  parent?: Row;
  /** The files at any depth below this row. */
  files?: string[];
}

export function queueRow(entry: Entry): Row {
  return entryRow(entry, dotted(entry.review, entry.role === "source" && "raw source"));
}

export function indexRow(path: string, lines: number, limit: number | null): Row {
  const row = fileRow("Index", path);
  row.iconPath = new ThemeIcon("list-unordered");
  row.description = limit ? `${lines} of ${counted(limit, "line")}` : counted(lines, "line");
  return row;
}

export function entryRow(entry: Entry, description: string | null): Row {
  const row = fileRow(plain(entry.title), entry.path);
  const kind = entry.role === "source" ? "source" : "entry";
  row.contextValue = entry.retired ? "retired" : entry.trust === "quarantined" ? "quarantined" : kind;
  row.iconPath = entryIcon(entry);
  row.description = dotted(description);
  // A string, which VS Code shows as it is; a MarkdownString would be rendered.
  row.tooltip = [entry.title, shortPath(entry.path), entry.summary, dotted(entry.type, entry.trust, entry.updated)]
    .map((line) => dotted(line))
    .filter(Boolean)
    .join("\n");
  return row;
}

/** `line` counts from 1. */
export function fileRow(label: string, path: string, line?: number): Row {
  const options = line ? { selection: new Range(line - 1, 0, line - 1, 0) } : {};
  const row = new Row(label);
  row.path = path;
  // With this, VS Code adds the file's count of problems, as in the Explorer.
  row.resourceUri = Uri.file(path);
  row.command = { title: "Open", command: "vscode.open", arguments: [Uri.file(path), options] };
  return row;
}
