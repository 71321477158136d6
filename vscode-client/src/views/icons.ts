import { ThemeColor, ThemeIcon } from "vscode";
import type { Entry } from "../protocol";

/** Each state has its own shape as well as its colour. The colours match the graph's. */
export function entryIcon(entry: Partial<Entry>): ThemeIcon {
  if (entry.retired) return icon("archive", "disabledForeground");
  if (entry.trust === "quarantined") return icon("circle-slash", "charts.red");
  if (entry.review === "flagged") return icon("warning", "charts.red");
  if (entry.trust === "unverified") return icon("unverified", "charts.yellow");
  if (entry.trust === "verified") return icon("verified-filled", "charts.green");
  return icon(entry.role === "source" ? "file" : "note", "charts.blue");
}

function icon(name: string, colour: string): ThemeIcon {
  return new ThemeIcon(name, new ThemeColor(colour));
}
