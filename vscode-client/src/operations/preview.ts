/** A Plan in VS Code's multi-file diff editor. */

import * as path from "node:path";
import { commands, type TextDocumentContentProvider, Uri, window } from "vscode";
import type { Plan, PlannedFile } from "../protocol";
import { shortPath } from "../ui/files";
import { plain } from "../ui/text";
import { type Decision, decideBelow } from "./decision";

export const SCHEME = "memls-preview";

export class Preview implements TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private shown = 0;

  provideTextDocumentContent(uri: Uri): string {
    return this.texts.get(uri.query) ?? "";
  }

  async decide(plan: Plan): Promise<Decision> {
    const title = `Preview: ${plain(plan.title)}`;
    const rows = plan.files.map((file) => this.row(file));
    try {
      await commands.executeCommand("vscode.changes", title, rows);
      return await decideBelow(plan, title);
    } finally {
      const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
      await window.tabGroups.close(tabs.filter((tab) => tab.label.startsWith(title)));
      for (const uri of rows.flat()) if (uri) this.texts.delete(uri.query);
    }
  }

  private row(file: PlannedFile): (Uri | undefined)[] {
    const before = file.action === "create" ? undefined : this.side(file.from ?? file.path, file.before);
    const after = file.action === "delete" ? undefined : this.side(file.path, file.after);
    return [after ?? before, before, after];
  }

  private side(file: string, text: string | null | undefined): Uri {
    // VS Code keeps a document's text by URI, so none is used twice.
    const query = String(++this.shown);
    this.texts.set(query, text ?? "");
    return Uri.from({ scheme: SCHEME, path: path.posix.join("/", shortPath(file).replaceAll("\\", "/")), query });
  }
}
