/** A Plan in VS Code's multi-file diff editor, with a picker to apply it. */

import * as path from "node:path";
import { commands, type QuickPickItem, type TextDocumentContentProvider, ThemeIcon, Uri, window } from "vscode";
import type { Plan, PlannedFile } from "../protocol";
import { shortPath } from "../ui/files";
import { confirm } from "../ui/notify";
import { counted, dotted, plain } from "../ui/text";

export const SCHEME = "memls-preview";

export class Preview implements TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private shown = 0;

  provideTextDocumentContent(uri: Uri): string {
    return this.texts.get(uri.query) ?? "";
  }

  async approve(plan: Plan): Promise<boolean> {
    const title = `Preview: ${plain(plan.title)}`;
    const rows = plan.files.map((file) => this.row(file));
    try {
      await commands.executeCommand("vscode.changes", title, rows);
      return await decide(plan);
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

/** A picker, because a dialog would stop the diff from scrolling and a notification would time out. */
async function decide(plan: Plan): Promise<boolean> {
  // The picker covers the first file's name.
  const names = plan.files.map((file) => path.basename(file.path)).join(", ");
  const description = dotted(!plan.reversible && "cannot be undone", `${counted(plan.files.length, "file")}: ${names}`);
  const apply: QuickPickItem = { label: "Apply", description, iconPath: new ThemeIcon("check") };
  const discard: QuickPickItem = { label: "Discard", iconPath: new ThemeIcon("close") };
  const notes = plan.notes.length ? [{ label: plain(plan.notes.join(" ")), iconPath: new ThemeIcon("info") }] : [];
  const options = { placeHolder: plain(`${plan.title}?`), ignoreFocusOut: true };
  const choice = await window.showQuickPick([apply, discard, ...notes], options);
  if (!choice || choice === discard) return false;
  if (choice === apply && plan.reversible) return true;
  // The row cuts the notes short, so choosing it shows them in full.
  return confirm(`${plan.title}?`, [...plan.notes, ...(plan.reversible ? [] : ["This cannot be undone."])], "Apply");
}
