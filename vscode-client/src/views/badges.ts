/** The number of problems beside a store or a group, as the Explorer shows it beside a file. */

import { DiagnosticSeverity, EventEmitter, FileDecoration, languages, ThemeColor, Uri, window } from "vscode";
import { coalesced } from "../coalesced";
import { counted, dotted } from "../ui/text";
import type { Row } from "./rows";

export class Badges {
  private readonly changed = new EventEmitter<undefined>();
  private readonly files = new Map<string, string[]>();
  private readonly redraw = coalesced(() => {
    this.changed.fire(undefined);
  });
  readonly subscriptions = [
    languages.onDidChangeDiagnostics(this.redraw),
    window.registerFileDecorationProvider({
      onDidChangeFileDecorations: this.changed.event,
      provideFileDecoration: (uri) => badge(this.files.get(uri.toString()) ?? []),
    }),
  ];

  /** A badge is not part of its row, so it changes without the tree being drawn again. */
  attach(row: Row): Row {
    if (row.files) {
      row.resourceUri = Uri.from({ scheme: "memls-group", path: `/${encodeURIComponent(row.id ?? "")}` });
      this.files.set(row.resourceUri.toString(), row.files);
      void this.redraw();
    }
    return row;
  }
}

function badge(files: string[]): FileDecoration | undefined {
  const found = files.flatMap((file) => languages.getDiagnostics(Uri.file(file)));
  const count = (level: DiagnosticSeverity) =>
    found.filter(({ source, severity }) => source === "memls" && severity === level).length;
  const [errors, warnings] = [count(DiagnosticSeverity.Error), count(DiagnosticSeverity.Warning)];
  if (!errors && !warnings) return undefined;
  return new FileDecoration(
    errors + warnings > 9 ? "9+" : String(errors + warnings),
    dotted(errors > 0 && counted(errors, "error"), warnings > 0 && counted(warnings, "warning")),
    new ThemeColor(errors ? "list.errorForeground" : "list.warningForeground"),
  );
}
