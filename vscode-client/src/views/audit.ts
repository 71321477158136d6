/** What needs judgement: pick an item, see its notes side by side, give a verdict, and pick the next. */

import * as path from "node:path";
import { Range, Uri, ViewColumn, window } from "vscode";
import { perform } from "../operations/flow";
import { activeFolder } from "../operations/interview";
import type { Preview } from "../operations/preview";
import type { AuditItem } from "../protocol";
import type { Server } from "../server/server";
import { inform } from "../ui/notify";
import { pick } from "../ui/pick";
import { cancellable } from "../ui/progress";
import { dotted, plain } from "../ui/text";

const EDIT = { label: "Edit the notes", action: undefined };
const BACK = { label: "Back to the list", action: undefined };

export async function audit(server: Server, preview: Preview): Promise<void> {
  const folder = activeFolder();
  for (;;) {
    const items = await cancellable("Audit", (token) => server.request<AuditItem[]>("audit", folder, token));
    if (!items.length) {
      void inform("Nothing needs judgement.");
      return;
    }
    const { item } = await pick({ title: "Audit", prompt: "What do you want to judge?" }, items.map(row));
    await showEvidence(item);
    const verdicts = item.actions.map((action) => ({ label: plain(action.title), action }));
    const verdict = await pick({ title: plain(item.reason), prompt: "Your verdict?" }, [
      ...verdicts,
      EDIT,
      BACK,
      ...codeLines(item).map((line) => ({ label: "", description: plain(line), action: undefined })),
    ]);
    if (verdict === EDIT) return;
    if (!verdict.action) continue;
    const { command, arguments: given } = verdict.action;
    // Letting notes stand changes none of them, so there is nothing to preview.
    await (command === "stand" ? server.request(command, given) : perform(server, preview, command, given));
  }
}

function row(item: AuditItem) {
  return {
    label: plain(item.paths.map((file) => path.basename(file)).join(", ")),
    description: dotted(item.kind, item.reason),
    detail: plain(item.evidence.map(({ text }) => text).join("  ⇄  ")),
    item,
  };
}

/** What the code had, and what it has now. */
function codeLines({ evidence, code }: AuditItem): string[] {
  return [
    ...evidence.flatMap(({ now }) => now ?? []),
    ...(code?.before ?? []).map((line) => `- ${line}`),
    ...(code?.after ?? []).map((line) => `+ ${line}`),
  ];
}

async function showEvidence({ evidence, code }: AuditItem): Promise<void> {
  const places = [...evidence, ...(code ? [code] : [])].slice(0, 2);
  for (const [number, { path: file, line }] of places.entries()) {
    await window.showTextDocument(Uri.file(file), {
      viewColumn: number ? ViewColumn.Two : ViewColumn.One,
      selection: new Range(line - 1, 0, line, 0),
      // An editor that takes the focus would take the keys from the picker.
      preserveFocus: true,
    });
  }
}
