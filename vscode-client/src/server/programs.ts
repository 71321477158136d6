/** Finding and running other programs, never from the working folder, which may be an untrusted workspace. */

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { workspace } from "vscode";

export const IS_WINDOWS = process.platform === "win32";

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function onPath(name: string): string | undefined {
  const file = IS_WINDOWS && !name.endsWith(".exe") ? `${name}.exe` : name;
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, file))
    .find(isExecutable);
}

/** A setting's value: a name on PATH, an absolute path, `~/…`, or a path in a trusted workspace. */
export function resolveProgram(written: string): string | undefined {
  if (!/[/\\]/.test(written)) return onPath(written);
  const expanded = written.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(expanded)) return [expanded].find(isExecutable);
  const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  return folders.map((folder) => path.join(folder.uri.fsPath, expanded)).find(isExecutable);
}

/** Resolves to what the program printed; rejects with that as the error's `cause`. */
export function run(program: string, args: string[], signal?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd: homedir(), maxBuffer: 1 << 26, signal }, (error, stdout, stderr) => {
      if (error) reject(new Error(`${path.basename(program)} failed`, { cause: stdout + stderr || error.message }));
      else resolve(stdout + stderr);
    });
  });
}
