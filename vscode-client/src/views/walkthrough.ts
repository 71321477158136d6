/** The walkthrough's buttons, and the ticks on its steps. */

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import { commands, type ExtensionContext, languages, ProgressLocation, Uri, ViewColumn, window, workspace } from "vscode";
import { locateServer } from "../server/locate";
import { ProgramError, run } from "../server/programs";
import { isSame, isWithin } from "../ui/files";
import { inform } from "../ui/notify";
import type { Memory } from "./memory";

const BROKEN_NOTE = "memory/deploy.md";
/** `memls demo` knows its folder by the last two. */
const DEMO_SIGNS = [BROKEN_NOTE, "nvim.lua", "llmmem"];
/** The key under which one window tells the next to go on with the walkthrough. */
const HANDOVER = "walkthroughFolder";
const MOST_TRIES = 30;

/**
 * VS Code reads the extensions' walkthroughs only once it is asked about one, and until it has, it shows another and
 * drops the ticks. Unticking the manifest's hidden step asks, and fails until then.
 */
async function registeredWalkthrough(context: ExtensionContext): Promise<string> {
  const category = `${context.extension.id}#start`;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    try {
      await commands.executeCommand("welcome.markStepIncomplete", `${category}#hidden`);
      break;
    } catch {
      await setTimeout(200);
    }
  }
  return category;
}

export async function openWalkthrough(context: ExtensionContext, step?: string): Promise<void> {
  const category = await registeredWalkthrough(context);
  await commands.executeCommand("workbench.action.openWalkthrough", step ? { category, step } : category);
}

export async function openDemo(context: ExtensionContext): Promise<void> {
  const program = await locateServer(context, () => openDemo(context));
  if (!program) return;
  const [parent] =
    (await window.showOpenDialog({
      title: "Where should the folder memls-demo go?",
      openLabel: "Create Here",
      canSelectFiles: false,
      canSelectFolders: true,
      defaultUri: Uri.file(homedir()),
    })) ?? [];
  if (!parent) return;
  const folder = path.join(parent.fsPath, "memls-demo");
  await window.withProgress({ location: ProgressLocation.Notification, title: "Creating the demo" }, () =>
    run(program, ["demo", folder]).catch((error: unknown) => {
      // Status 1 stands for the findings, which are the point of the demo.
      if (!(error instanceof ProgramError && error.status === 1 && isDemo(folder))) throw error;
    }),
  );
  await context.globalState.update(HANDOVER, folder);
  const forceNewWindow = Boolean(workspace.workspaceFolders?.length);
  await commands.executeCommand("vscode.openFolder", Uri.file(folder), { forceNewWindow });
}

/** Opens a note of the demo beside the walkthrough, and then runs `command` on it. */
export async function openDemoNote(name: string, command?: string): Promise<void> {
  const folder = demoFolder();
  if (!folder) {
    if (await inform("This step needs the demo.", "Open the Demo")) await commands.executeCommand("memls.ui.demo");
    return;
  }
  const note = Uri.file(path.join(folder, name));
  await window.showTextDocument(note, { viewColumn: ViewColumn.Two });
  if (command) await commands.executeCommand(command, note);
}

export function followWalkthrough(context: ExtensionContext, memory: Memory): { dispose(): unknown }[] {
  const folder = demoFolder();
  if (!folder) return [];
  const registered = registeredWalkthrough(context);
  const tick = (name: string) => {
    void registered.then(() => commands.executeCommand("setContext", `memls.demo.${name}`, true));
  };
  tick("isOpen");
  if (isSame(context.globalState.get(HANDOVER, homedir()), folder)) {
    void context.globalState.update(HANDOVER, undefined);
    void openWalkthrough(context, "link");
  }
  const note = Uri.file(path.join(folder, BROKEN_NOTE));
  /** The note's text when it last had the finding. Findings also go when the server stops. */
  let broken: string | undefined;
  return [
    languages.onDidChangeDiagnostics(async ({ uris }) => {
      if (!uris.some(({ fsPath }) => fsPath === note.fsPath) || !existsSync(note.fsPath)) return;
      const isBroken = languages.getDiagnostics(note).some(({ code }) => code === "broken-link");
      const text = (await workspace.openTextDocument(note)).getText();
      if (isBroken) broken = text;
      else if (broken !== undefined && broken !== text) tick("isLinkFixed");
    }),
    memory.onDidChange(() => {
      const entries = memory.listings.flatMap((listing) => listing.entries);
      if (entries.some((entry) => entry.retired === "superseded" && isWithin(entry.path, folder))) {
        tick("isFactCorrected");
      }
    }),
  ];
}

function demoFolder(): string | undefined {
  return workspace.workspaceFolders?.map(({ uri }) => uri.fsPath).find(isDemo);
}

function isDemo(folder: string): boolean {
  return DEMO_SIGNS.every((name) => existsSync(path.join(folder, name)));
}
