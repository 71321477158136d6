/** An editor for an answer of several paragraphs, which an input box cannot hold. */

import {
  CancellationError,
  CodeLens,
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  type FileSystemProvider,
  FileType,
  languages,
  Range,
  TabInputText,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import type { Question } from "../protocol";
import { plain } from "../ui/text";

const WRITTEN = "memls-text";
const READ = "memls-source";

const texts = new Map<string, Uint8Array>();
/** The text that is being written. A second question ends the first. */
let open: { prompt: string; end(isAccepted: boolean): void } | undefined;
let asked = 0;

/** An untitled editor would ask for a file's name when it is saved or closed, so the texts are files in memory. */
const files: FileSystemProvider = {
  onDidChangeFile: new EventEmitter<FileChangeEvent[]>().event,
  watch: () => new Disposable(() => undefined),
  stat: (uri) => ({ type: FileType.File, ctime: 0, mtime: 0, size: texts.get(uri.toString())?.length ?? 0 }),
  readFile: (uri) => texts.get(uri.toString()) ?? new Uint8Array(),
  writeFile: (uri, content) => void texts.set(uri.toString(), content),
  readDirectory: () => [],
  createDirectory: () => undefined,
  delete: () => undefined,
  rename: () => undefined,
};

export function offerWriting(): Disposable[] {
  const top = new Range(0, 0, 0, 0);
  const key = process.platform === "darwin" ? "Cmd+Enter" : "Ctrl+Enter";
  return [
    workspace.registerFileSystemProvider(WRITTEN, files),
    workspace.registerFileSystemProvider(READ, files, { isReadonly: true }),
    languages.registerCodeLensProvider(
      { scheme: WRITTEN },
      {
        provideCodeLenses: () => [
          new CodeLens(top, { title: `Show the diff (${key})`, command: "memls.ui.useText" }),
          new CodeLens(top, { title: plain(open?.prompt ?? ""), command: "" }),
        ],
      },
    ),
  ];
}

export function useText(): void {
  open?.end(true);
}

/** Closing the editor cancels, unless a changed text was saved, as with a commit message. */
export async function write({ prompt, initial = "", beside }: Question): Promise<string> {
  open?.end(false);
  const uri = stored(WRITTEN, "New text.md", initial);
  const source = beside ? stored(READ, "Source.md", beside) : undefined;
  const document = await workspace.openTextDocument(uri);
  const ending = new Promise<boolean>((end) => (open = { prompt, end }));
  const mine = open;
  const { viewColumn } = await window.showTextDocument(document, { preview: false });
  if (source) await window.showTextDocument(source, { viewColumn: ViewColumn.Beside, preserveFocus: true });
  await window.showTextDocument(document, { viewColumn });
  const closing = window.tabGroups.onDidChangeTabs(() => {
    if (!tabsOf(uri).length) mine?.end(saved(uri) !== initial);
  });
  const isAccepted = await ending;
  closing.dispose();
  if (open === mine) open = undefined;
  const text = tabsOf(uri).length ? document.getText() : saved(uri);
  if (tabsOf(uri).length && document.isDirty) await document.save();
  await window.tabGroups.close([uri, source].flatMap(tabsOf));
  for (const each of [uri, source]) texts.delete(String(each));
  if (!isAccepted || !text.trim()) throw new CancellationError();
  return text;
}

function stored(scheme: string, name: string, text: string): Uri {
  // VS Code keeps a document's text by URI, so none is used twice.
  const uri = Uri.from({ scheme, path: `/${name}`, query: String(++asked) });
  texts.set(uri.toString(), new TextEncoder().encode(text));
  return uri;
}

function saved(uri: Uri): string {
  return new TextDecoder().decode(texts.get(uri.toString()));
}

function tabsOf(uri: Uri | undefined) {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter(({ input }) => input instanceof TabInputText && input.uri.toString() === String(uri));
}
