/** Marks the line of an index at which an agent stops reading. */

import { OverviewRulerLane, Range, ThemeColor, window } from "vscode";
import { isSame } from "../ui/files";
import type { Memory } from "./memory";

export function showCutoff(memory: Memory): { dispose(): unknown }[] {
  const color = new ThemeColor("editorWarning.foreground");
  const rule = window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: color,
    borderStyle: "dashed",
    borderWidth: "1px 0 0 0",
    overviewRulerColor: color,
    overviewRulerLane: OverviewRulerLane.Full,
    after: { contentText: "The agent stops reading here", color, fontStyle: "italic", margin: "0 0 0 2em" },
  });
  const unread = window.createTextEditorDecorationType({ opacity: "0.55" });

  function draw(): void {
    for (const editor of window.visibleTextEditors) {
      const { uri, lineCount } = editor.document;
      const indexes = uri.scheme === "file" ? memory.listings.map(({ store }) => store.index) : [];
      const first = indexes.find((index) => index && isSame(index.path, uri.fsPath))?.first_line_past_limit;
      const lines = first && first <= lineCount ? [editor.document.lineAt(first - 1).range] : [];
      editor.setDecorations(rule, lines);
      editor.setDecorations(
        unread,
        lines.map((line) => new Range(line.start.line, 0, lineCount, 0)),
      );
    }
  }

  return [rule, unread, memory.onDidChange(draw), window.onDidChangeVisibleTextEditors(draw)];
}
