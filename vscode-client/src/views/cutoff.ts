/** Marks the line of an index or an instruction file at which an agent stops reading, and greys out the rest. */

import { OverviewRulerLane, Range, type TextEditor, ThemeColor, window, workspace } from "vscode";
import type { Server } from "../server/server";

export function showCutoff(server: Server): { dispose(): unknown }[] {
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

  async function draw(editor: TextEditor): Promise<void> {
    const { document } = editor;
    const asked = { path: document.fileName, agent: workspace.getConfiguration("memls", document.uri).get("agent") };
    const cut =
      server.isRunning && document.uri.scheme === "file"
        ? await server.request<{ line: number } | null>("cut", asked).catch(() => null)
        : null;
    const lines = cut && cut.line <= document.lineCount ? [document.lineAt(cut.line - 1).range] : [];
    editor.setDecorations(rule, lines);
    editor.setDecorations(
      unread,
      lines.map((line) => new Range(line.start.line, 0, document.lineCount, 0)),
    );
  }

  const drawAll = () => Promise.all(window.visibleTextEditors.map(draw));
  return [
    rule,
    unread,
    server.onDidChange(drawAll),
    window.onDidChangeVisibleTextEditors(drawAll),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("memls.agent") && drawAll()),
  ];
}
