/** The one path of every operation, from the palette, a menu or a code action: ask, plan, preview, apply. */

import { CancellationError, Uri } from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import { type Arguments, type Command, type Offer, type Plan, type Refusal, REFUSED } from "../protocol";
import type { Server } from "../server/server";
import { open, save, shortPath } from "../ui/files";
import { choose, confirm, inform, Obstacle, reporting } from "../ui/notify";
import { answered, pick } from "../ui/pick";
import { cancellable } from "../ui/progress";
import { plain } from "../ui/text";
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
  let answers: Arguments = { ...(target || given.confirm ? {} : activeFolder()), ...given, ...subject };
  // The server would ask for itself.
  delete answers.confirm;
  let instead: Offer | undefined;
  try {
    answers = await interview(server, command, answers);
    instead = await attempt(server, preview, command, answers);
  } catch (error) {
    if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled) throw new CancellationError();
    if (!(error instanceof ResponseError && error.code === REFUSED)) throw error;
    instead = await recoverFromRefusal(error.message, (error.data ?? {}) as Refusal, command, answers);
  }
  if (instead) await perform(server, preview, instead.command, instead.arguments);
}

async function commandNamed(server: Server, name: string | undefined): Promise<Command> {
  const operations = (await server.request<Command[]>("commands")).filter(({ writes }) => writes);
  const named = operations.find((command) => command.name === name);
  if (named) return named;
  const items = operations.filter(({ title }) => title).map((one) => ({ label: one.title, detail: one.help, one }));
  return (await pick({ title: "memls", prompt: "Which operation?" }, items)).one;
}

/** Resolves to what the user chose to do instead, if anything. */
async function attempt(server: Server, preview: Preview, command: Command, answers: Arguments) {
  const dryRun = (more?: Arguments) =>
    cancellable(command.title, (token) => server.request<Plan>(command.name, { ...answers, ...more, dryRun: true }, token));
  const hasItems = command.arguments.some(({ name }) => name === "skip");
  const plan = await (hasItems ? narrow(command.title, (skip) => dryRun({ skip })) : dryRun());
  if (!plan.files.length) {
    announce(server, preview, "Nothing to change.", plan.notes, []);
    return undefined;
  }
  const decision = await preview.decide(plan);
  if (decision !== "apply") return decision;
  const done = await server.request<Plan>("apply", { token: plan.token });
  const news = done.notes.filter((note) => !plan.notes.includes(note));
  try {
    // First, so that the focus does not move while the user acts on the message.
    if (done.focus) await open(done.focus);
  } finally {
    announce(server, preview, `Done: ${done.title}.`, news, done.offers);
  }
  return undefined;
}

function announce(server: Server, preview: Preview, outcome: string, notes: string[], offers: Offer[]): void {
  const titles = offers.map(({ title }) => plain(title));
  void reporting(async () => {
    // Without a button, a notification is cut to one line, which would hide the notes.
    const chosen = await inform([outcome, ...notes].join(" "), ...(notes.length && !titles.length ? ["OK"] : titles));
    const offer = offers[titles.indexOf(chosen ?? "")];
    if (offer) await perform(server, preview, offer.command, offer.arguments);
  });
}

/** What to run after a refusal, once the user has removed its cause or chosen one of the server's offers. */
async function recoverFromRefusal(message: string, refusal: Refusal, command: Command, answers: Arguments): Promise<Offer> {
  if (refusal.unsaved?.length) {
    const names = refusal.unsaved.map((uri) => shortPath(Uri.parse(uri).fsPath));
    const title = "Save and Continue";
    if (!(await confirm("This changes files that have unsaved edits.", names, title))) throw new CancellationError();
    await save(refusal.unsaved);
    return { title, command: command.name, arguments: answers };
  }
  if (!refusal.offers?.length) throw new Obstacle(message);
  return answered(await choose(message, refusal.offers));
}
