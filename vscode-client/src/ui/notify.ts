/** Every notification passes through here, so that none can carry a link. The linter bars the direct calls. */

import { CancellationError, window } from "vscode";
import { messageOf, plain } from "./text";

export const log = window.createOutputChannel("memls", { log: true });

export function inform<T extends string>(message: string, ...choices: T[]): Thenable<T | undefined> {
  return window.showInformationMessage(plain(message), ...choices);
}

export function warn<T extends string>(message: string, ...choices: T[]): Thenable<T | undefined> {
  return window.showWarningMessage(plain(message), ...choices);
}

export function fail<T extends string>(message: string, ...choices: T[]): Thenable<T | undefined> {
  log.error(message);
  return window.showErrorMessage(plain(message), ...choices);
}

export async function confirm(question: string, details: string[], yes: string): Promise<boolean> {
  const options = { modal: true, detail: details.map(plain).join("\n") };
  return (await window.showWarningMessage(plain(question), options, yes)) === yes;
}

export async function choose<T extends { title: string }>(question: string, choices: T[]): Promise<T | undefined> {
  const buttons = choices.map((choice) => ({ title: plain(choice.title), choice }));
  return (await window.showWarningMessage(plain(question), { modal: true }, ...buttons))?.choice;
}

/** Something that the user can put right, as opposed to a fault. */
export class Obstacle extends Error {}

/** VS Code would show a command's exception itself, links and all. */
export async function reporting(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    // Without a button, a notification is cut to one line.
    if (error instanceof Obstacle) void warn(error.message, "OK");
    else if (!(error instanceof CancellationError)) void fail(`memls: ${messageOf(error)}`);
  }
}
