import * as path from "node:path";
import { commands, Range, Uri, workspace } from "vscode";

export function isWithin(file: string, folder: string): boolean {
  const rest = path.relative(folder, file);
  return rest.split(path.sep)[0] !== ".." && !path.isAbsolute(rest);
}

/** The server and VS Code spell a Windows path differently. */
export function isSame(one: string, other: string): boolean {
  return path.relative(one, other) === "";
}

export function shortPath(file: string): string {
  return workspace.asRelativePath(Uri.file(file));
}

/** `line` counts from 1. */
export async function open(file: string, line?: number): Promise<void> {
  const options = line ? { selection: new Range(line - 1, 0, line - 1, 0) } : undefined;
  await commands.executeCommand("vscode.open", Uri.file(file), options);
}

export async function save(uris: string[]): Promise<void> {
  for (const uri of uris) {
    const document = await workspace.openTextDocument(Uri.parse(uri));
    if (document.isDirty && !(await document.save())) {
      throw new Error(`${shortPath(document.fileName)} could not be saved.`);
    }
  }
}
