/** The one path of every operation, from the palette, a menu or a code action: ask, plan, preview, apply. */

import { CancellationError, ProgressLocation, Uri, window } from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import { type Arguments, type Plan, type Refusal, REFUSED, type Store } from "../protocol";
import type { Server } from "../server/server";
import { open, save, shortPath } from "../ui/files";
import { confirm, inform, Obstacle } from "../ui/notify";
import { narrow } from "./checklist";
import { activeFolder, Interview } from "./interview";
import type { Preview } from "./preview";
import type { Operation } from "./types";

export async function perform(server: Server, preview: Preview, operation: Operation, given: Arguments): Promise<void> {
  const stores = await server.request<Store[]>("stores");
  const answers: Arguments = { ...(Object.keys(given).length ? {} : activeFolder()), ...operation.set, ...given };
  // The server would ask for itself.
  delete answers.confirm;
  await new Interview(server, heading(operation), stores, answers).ask(operation.prompts);
  for (;;) {
    try {
      await attempt(server, preview, operation, answers);
      return;
    } catch (error) {
      if (!(error instanceof ResponseError)) throw error;
      if (error.code === LSPErrorCodes.RequestCancelled) throw new CancellationError();
      if (error.code !== REFUSED) throw error;
      if (!(await overcome(error.message, (error.data ?? {}) as Refusal, operation, answers))) return;
    }
  }
}

function heading({ title }: Operation): string {
  return title.replace(/…$/, "");
}

async function attempt(server: Server, preview: Preview, operation: Operation, answers: Arguments): Promise<void> {
  const dryRun = async (more?: Arguments) =>
    window.withProgress({ location: ProgressLocation.Window, title: "memls: planning" }, () =>
      server.request<Plan>(operation.command ?? operation.id, { ...answers, ...more, dryRun: true }),
    );
  const plan = await (operation.hasItems ? narrow(heading(operation), (skip) => dryRun({ skip })) : dryRun());
  if (!plan.files.length) {
    announce("Nothing to change.", plan.notes);
    return;
  }
  if (!(await preview.approve(plan))) return;
  const done = await server.request<Plan>("apply", { token: plan.token });
  announce(`Done: ${done.title}.`, done.notes);
  if (done.focus) await open(done.focus);
}

/** Without a button, a notification is cut to one line, which would hide the notes. */
function announce(outcome: string, notes: string[]): void {
  void inform([outcome, ...notes].join(" "), ...(notes.length ? ["OK"] : []));
}

/** Whether the user removed the cause of a refusal, so that planning again is worthwhile. */
async function overcome(
  message: string,
  refusal: Refusal,
  { remedy }: Operation,
  answers: Arguments,
): Promise<boolean> {
  if (refusal.unsaved?.length) {
    const names = refusal.unsaved.map((uri) => shortPath(Uri.parse(uri).fsPath));
    if (!(await confirm("This changes files that have unsaved edits.", names, "Save and Continue"))) return false;
    await save(refusal.unsaved);
    return true;
  }
  if (refusal.consent) {
    answers[refusal.consent] = true;
    return confirm(refusal.question ?? message, [], "Continue");
  }
  if (remedy && message.includes(remedy.flag) && !Object.keys(remedy.set).some((key) => key in answers)) {
    Object.assign(answers, remedy.set);
    return confirm(message, [], remedy.label);
  }
  throw new Obstacle(message);
}
