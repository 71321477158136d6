/** What source files get: a lens on code that notes cite, and an offer to update the notes when it is renamed. */

import { readFileSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { CodeLens, commands, EventEmitter, languages, Range, type TextDocument, workspace } from "vscode";
import { perform } from "../operations/flow";
import type { Preview } from "../operations/preview";
import type { Offer } from "../protocol";
import type { Server } from "../server/server";
import { open, shortPath } from "../ui/files";
import { inform, reporting } from "../ui/notify";
import { pick } from "../ui/pick";
import { plain } from "../ui/text";

const SHOW = "memls.client.passages";
const LONGEST_FILE = 1024 * 1024;
/** With auto-save, a name that is being typed is saved several times. */
const PAUSE_MILLISECONDS = 1000;

interface Lens {
  line: number;
  name: string | null;
  title: string;
  passages: { path: string; line: number; title: string; excerpt: string }[];
}

function isServed(document: TextDocument): boolean {
  const isOn = workspace.getConfiguration("memls").get<boolean>("sourceFiles", true);
  return isOn && document.uri.scheme === "file" && document.languageId !== "markdown";
}

export function followSources(server: Server, preview: Preview): { dispose(): unknown }[] {
  const changed = new EventEmitter<void>();
  /** What each file held before the saves that the server has yet to hear of. */
  const before = new Map<TextDocument, string>();

  async function provideCodeLenses(document: TextDocument): Promise<CodeLens[]> {
    if (!isServed(document) || !workspace.getConfiguration("memls", document).get<boolean>("codeLens", true)) return [];
    const text = document.getText();
    const given = { uri: document.uri.toString(), text: text.length > LONGEST_FILE ? "" : text };
    return ((await server.ask<Lens[]>("memls/sourceLenses", given)) ?? []).map((lens) => {
      const tooltip = lens.passages.map(({ title, excerpt }) => plain(`${title}: ${excerpt}`)).join("\n");
      const command = { title: lens.title, tooltip, command: SHOW, arguments: [lens] };
      return new CodeLens(new Range(lens.line, 0, lens.line, 0), command);
    });
  }

  async function announceSave(document: TextDocument): Promise<void> {
    const { version } = document;
    await setTimeout(PAUSE_MILLISECONDS);
    const text = before.get(document);
    const isStillTyping = document.version !== version && workspace.getConfiguration("files").get("autoSave") !== "off";
    if (text === undefined || isStillTyping) return;
    before.delete(document);
    if (server.phase === "starting") await server.start();
    await server.ask("memls/sourceSaved", { uri: document.uri.toString(), before: text });
  }

  async function offerUpdate({ message, offer }: { message: string; offer: Offer }): Promise<void> {
    if (await inform(message, plain(offer.title))) await perform(server, preview, offer.command, offer.arguments);
  }

  return [
    changed,
    server.onDidChange(() => {
      changed.fire();
    }),
    languages.registerCodeLensProvider({ scheme: "file" }, { provideCodeLenses, onDidChangeCodeLenses: changed.event }),
    commands.registerCommand(SHOW, (lens: Lens) => reporting(() => showPassages(lens))),
    workspace.onWillSaveTextDocument(({ document }) => {
      if (server.phase !== "stopped" && isServed(document) && !before.has(document)) before.set(document, saved(document));
    }),
    workspace.onDidSaveTextDocument((document) => reporting(() => announceSave(document))),
    server.onCodeRenamed((renamed) => reporting(() => offerUpdate(renamed))),
  ];
}

/** It is read at once, since the save must not wait for memls. */
function saved({ fileName }: TextDocument): string {
  try {
    return statSync(fileName).size > LONGEST_FILE ? "" : readFileSync(fileName, "utf8");
  } catch {
    return "";
  }
}

async function showPassages({ name, passages }: Lens): Promise<void> {
  const items = passages.map((passage) => ({
    label: plain(passage.title),
    description: plain(`${shortPath(passage.path)}:${passage.line}`),
    detail: plain(passage.excerpt),
    passage,
  }));
  const { passage } = await pick({ title: `Notes on ${plain(name ?? "This File")}`, prompt: "Open which note?" }, items);
  await open(passage.path, passage.line);
}
