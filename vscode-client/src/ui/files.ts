import * as path from "node:path";
import { commands, Uri, workspace } from "vscode";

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

export async function open(file: string): Promise<void> {
  await commands.executeCommand("vscode.open", Uri.file(file));
}

export async function save(uris: string[]): Promise<void> {
  for (const uri of uris) {
    const document = await workspace.openTextDocument(Uri.parse(uri));
    if (document.isDirty && !(await document.save())) {
      throw new Error(`${shortPath(document.fileName)} could not be saved.`);
    }
  }
}
