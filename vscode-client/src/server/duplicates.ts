/**
 * Leaves out of the server's answers what VS Code's own Markdown support, or another extension, gives as well.
 * It asks them instead of guessing, so nothing is lost where they are turned off or do not reach.
 */

import {
  commands,
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
  CompletionTriggerKind,
  type DocumentLink,
  extensions,
  type Location,
  type LocationLink,
  type Position,
  Range,
  type SymbolInformation,
  type TextDocument,
  type Uri,
  workspace,
  WorkspaceEdit,
} from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { isSame, isWithin } from "../ui/files";

const DEFINITIONS = "vscode.executeDefinitionProvider";
const REFERENCES = "vscode.executeReferenceProvider";
const COMPLETIONS = "vscode.executeCompletionItemProvider";
const SYMBOLS = "vscode.executeWorkspaceSymbolProvider";
const LINKS = "vscode.executeLinkProvider";
const LINK_KINDS = [CompletionItemKind.File, CompletionItemKind.Folder, CompletionItemKind.Reference];

/** VS Code asks its own Markdown support only after these characters, or after none, as with Ctrl+Space. */
const BUILT_IN_TRIGGERS = ["", ".", "/", "#"];

/** Whether the open list of suggestions began at a character for which only this extension was asked. */
let isCompletingAlone = false;

type Place = Location | LocationLink;
type Question = [command: string, subject: Uri | string, position?: Position];

/** VS Code puts a question to every provider, this one included. These have yet to come back to it. */
const echoes = new Set<{ key: string }>();

function keyOf([command, subject, position]: Question): string {
  return [command, subject.toString(), position?.line, position?.character].join("\n");
}

async function askOthers<T>(question: Question): Promise<T | undefined> {
  const echo = { key: keyOf(question) };
  echoes.add(echo);
  try {
    return await commands.executeCommand<T>(...question);
  } catch {
    // Another's failure must not cost the server's answer.
    return undefined;
  } finally {
    echoes.delete(echo);
  }
}

function isEcho(question: Question): boolean {
  const echo = [...echoes].find(({ key }) => key === keyOf(question));
  return echo !== undefined && echoes.delete(echo);
}

function located(place: Place): { uri: Uri; range: Range } {
  return "targetUri" in place ? { uri: place.targetUri, range: place.targetRange } : place;
}

/** Finds the others' form of a place. Providers differ in how much of a link or a heading they mark. */
async function twinsOf(question: Question, ours: Place[]): Promise<(place: Place) => Place | undefined> {
  const byFile = new Map<string, Place[]>();
  for (const other of (ours.length ? await askOthers<Place[]>(question) : []) ?? []) {
    const { fsPath } = located(other).uri;
    byFile.set(fsPath, [...(byFile.get(fsPath) ?? []), other]);
  }
  return (place) => {
    const { uri, range } = located(place);
    return byFile.get(uri.fsPath)?.find((other) => located(other).range.intersection(range));
  };
}

/** The line up to the cursor, once the item is taken. */
function completed(document: TextDocument, position: Position, item: CompletionItem): string {
  const { start } = (item.range instanceof Range ? item.range : item.range?.inserting) ?? { start: position };
  const text = item.insertText ?? (typeof item.label === "string" ? item.label : item.label.label);
  const line = document.lineAt(position).text.slice(0, start.character) + (typeof text === "string" ? text : text.value);
  return line.replace(/\/$/, "");
}

function hasBuiltInSupport({ languageId }: TextDocument): boolean {
  const manifest = extensions.getExtension("vscode.markdown-language-features")?.packageJSON as
    | { activationEvents?: string[] }
    | undefined;
  return manifest?.activationEvents?.includes(`onLanguage:${languageId}`) ?? false;
}

/** Whether VS Code is set to repair the links in this file once it has moved. */
function isRepairedAfterMove(document: TextDocument, move: { oldUri: Uri; newUri: Uri }): boolean {
  if (!hasBuiltInSupport(document)) return false;
  const setting = workspace.getConfiguration("markdown.updateLinksOnFileMove", move.newUri);
  const isCovered = isSame(move.oldUri.fsPath, document.fileName) || setting.get<boolean>("enableForDirectories", true);
  return isCovered && setting.get<string>("enabled", "never") !== "never";
}

export const withoutDuplicates: Middleware = {
  async provideDefinition(document, position, token, next) {
    const question: Question = [DEFINITIONS, document.uri, position];
    if (isEcho(question)) return [];
    const ours = [(await next(document, position, token)) ?? []].flat();
    const twinOf = await twinsOf(question, ours);
    // VS Code merges equal places. Dropping ours would leave none if the other provider has only just started.
    return ours.map((place) => twinOf(place) ?? place) as Location[];
  },

  async provideReferences(document, position, options, token, next) {
    const question: Question = [REFERENCES, document.uri, position];
    if (isEcho(question)) return [];
    const ours = (await next(document, position, options, token)) ?? [];
    const twinOf = await twinsOf(question, ours);
    return ours.filter((place) => !twinOf(place));
  },

  async provideWorkspaceSymbols(query, token, next) {
    if (isEcho([SYMBOLS, query])) return [];
    const ours = (await next(query, token)) ?? [];
    const others = ours.length ? await askOthers<SymbolInformation[]>([SYMBOLS, query]) : [];
    // VS Code marks a heading's whole section, which holds other headings.
    const lineOf = ({ location }: SymbolInformation) => `${location.range.start.line} ${location.uri.fsPath}`;
    const known = new Set(others?.map(lineOf));
    return ours.filter((symbol) => !known.has(lineOf(symbol)));
  },

  async provideCompletionItem(document, position, context, token, next) {
    const question: Question = [COMPLETIONS, document.uri, position];
    if (isEcho(question)) return [];
    if (context.triggerKind !== CompletionTriggerKind.TriggerForIncompleteCompletions) {
      isCompletingAlone = !BUILT_IN_TRIGGERS.includes(context.triggerCharacter ?? "");
    }
    const ours = (await next(document, position, context, token)) as CompletionList | null | undefined;
    // An item with a filter text was found by its title. VS Code hides the others' item for that file.
    const mayRepeat = ({ kind, filterText }: CompletionItem) => !filterText && LINK_KINDS.some((each) => each === kind);
    if (isCompletingAlone || !ours?.items.some(mayRepeat)) return ours;
    const others = (await askOthers<CompletionList>(question))?.items ?? [];
    // Words from the open files are offered only while no provider has an answer.
    const offered = others.filter(({ kind }) => kind !== CompletionItemKind.Text);
    const known = new Set(offered.map((item) => completed(document, position, item)));
    ours.items = ours.items.filter((item) => !mayRepeat(item) || !known.has(completed(document, position, item)));
    return ours;
  },

  // The others cannot be asked here: VS Code would wait for this very answer. Its outline has the same headings.
  provideDocumentSymbols: (document, token, next) => (hasBuiltInSupport(document) ? [] : next(document, token)),

  // VS Code merges links that overlap.
  provideDocumentLinks: (document, token, next) => (isEcho([LINKS, document.uri]) ? [] : next(document, token)),

  workspace: {
    /** A link in a moved file that was repaired twice would be broken. Links to that file are safe. */
    async willRenameFiles(event, next) {
      const kept = new WorkspaceEdit();
      for (const [uri, edits] of (await next(event))?.entries() ?? []) {
        const move = event.files.find(({ oldUri }) => isWithin(uri.fsPath, oldUri.fsPath));
        const isShared = move && isRepairedAfterMove(await workspace.openTextDocument(uri), move);
        const theirs = (isShared && (await askOthers<DocumentLink[]>([LINKS, uri]))) || [];
        kept.set(
          uri,
          edits.filter((edit) => !theirs.some(({ range }) => range.intersection(edit.range))),
        );
      }
      return kept.size ? kept : undefined;
    },
  },
};
