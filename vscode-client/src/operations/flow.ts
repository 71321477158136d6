/** The one path of every operation, from the palette, a menu or a code action: ask, plan, preview, apply. */

import { CancellationError, ProgressLocation, Uri, window } from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import { type Arguments, type Command, type Plan, type Refusal, REFUSED } from "../protocol";
import type { Server } from "../server/server";
import { open, save, shortPath } from "../ui/files";
import { confirm, inform, Obstacle } from "../ui/notify";
import { pick } from "../ui/pick";
import { narrow } from "./checklist";
import { activeFolder, interview } from "./interview";
import type { Preview } from "./preview";

/** The file or store on which a menu was opened. */
export interface Target {
  path: string;
  isStore: boolean;
}

/** Without a name, the user picks any of the server's operations. */
export async function perform(
  server: Server,
  preview: Preview,
  name: string | undefined,
  given: Arguments,
  target?: Target,
): Promise<void> {
  const command = await commandNamed(server, name);
  const subject = target && { [target.isStore ? "store" : (command.words[0] ?? "store")]: target.path };
  const known: Arguments = { ...(target || given.confirm ? {} : activeFolder()), ...given, ...subject };
  // The server would ask for itself.
  delete known.confirm;
  const answers = await interview(server, command, known).catch(rethrowRefusal);
  for (;;) {
    try {
      await attempt(server, preview, command, answers);
      return;
    } catch (error) {
      if (!isRefusal(error)) rethrowRefusal(error);
      if (!(await overcome(error.message, error.data ?? {}, answers))) return;
    }
  }
}

async function commandNamed(server: Server, name: string | undefined): Promise<Command> {
  const operations = (await server.request<Command[]>("commands")).filter(({ writes }) => writes);
  const named = operations.find((command) => command.name === name);
  if (named) return named;
  const items = operations.filter(({ title }) => title).map((one) => ({ label: one.title, detail: one.help, one }));
  return (await pick({ title: "memls", prompt: "Which operation?" }, items)).one;
}

function isRefusal(error: unknown): error is ResponseError<Refusal> {
  return error instanceof ResponseError && error.code === REFUSED;
}

function rethrowRefusal(error: unknown): never {
  if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled) throw new CancellationError();
  throw isRefusal(error) ? new Obstacle(error.message) : error;
}

async function attempt(server: Server, preview: Preview, command: Command, answers: Arguments): Promise<void> {
  const dryRun = async (more?: Arguments) =>
    window.withProgress({ location: ProgressLocation.Window, title: "memls: planning" }, () =>
      server.request<Plan>(command.name, { ...answers, ...more, dryRun: true }),
    );
  const hasItems = command.arguments.some(({ name }) => name === "skip");
  const plan = await (hasItems ? narrow(command.title, (skip) => dryRun({ skip })) : dryRun());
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
async function overcome(message: string, refusal: Refusal, answers: Arguments): Promise<boolean> {
  if (refusal.unsaved?.length) {
    const names = refusal.unsaved.map((uri) => shortPath(Uri.parse(uri).fsPath));
    if (!(await confirm("This changes files that have unsaved edits.", names, "Save and Continue"))) return false;
    await save(refusal.unsaved);
    return true;
  }
  const { remedy } = refusal;
  if (remedy?.is_switch && !answers[remedy.argument]) {
    answers[remedy.argument] = true;
    return confirm(message, [], remedy.action.charAt(0).toUpperCase() + remedy.action.slice(1));
  }
  throw new Obstacle(message);
}
