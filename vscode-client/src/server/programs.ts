/** Finding and running other programs, never from the working folder, which may be an untrusted workspace. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { workspace } from "vscode";
import { liesIn, repositoriesAround } from "./folders";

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
  const folders = workspace.isTrusted ? foldersOfPath() : foldersOutsideProject();
  return folders.map((folder) => path.join(folder, file)).find(isExecutable);
}

function foldersOfPath(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

/** PATH without the workspace's own folders, such as an activated environment. What holds the home is no project. */
export function foldersOutsideProject(): string[] {
  const projects = (workspace.workspaceFolders ?? [])
    .flatMap(({ uri }) => [uri.fsPath, ...repositoriesAround(uri.fsPath)])
    .filter((top) => !liesIn(homedir(), top));
  return foldersOfPath().filter((folder) => !projects.some((top) => liesIn(folder, top)));
}

/** A setting's value: a name on PATH, an absolute path, `~/…`, or a path in a trusted workspace. */
export function resolveProgram(written: string): string | undefined {
  if (!/[/\\]/.test(written)) return onPath(written);
  const expanded = written.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(expanded)) return [expanded].find(isExecutable);
  const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  return folders.map((folder) => path.join(folder.uri.fsPath, expanded)).find(isExecutable);
}

/** A program ended with a status other than 0. */
export class ProgramError extends Error {
  constructor(
    program: string,
    readonly status: number | null,
    readonly output: string,
  ) {
    super(output.trim().split("\n").at(-1) || `${path.basename(program)} failed.`);
  }
}

/** Resolves to what the program printed. After an abort, it rejects only once the program has ended. */
export async function run(program: string, args: string[], signal?: AbortSignal): Promise<string> {
  signal?.throwIfAborted();
  // In a process group of its own, so that an abort also ends what it has started, such as pip's builds.
  const apart = { cwd: homedir(), detached: !IS_WINDOWS, windowsHide: true };
  // Windows's `py` would otherwise start an activated environment, or install a Python unasked.
  const env = { ...process.env, VIRTUAL_ENV: undefined, PYTHON_MANAGER_AUTOMATIC_INSTALL: "false" };
  const child = spawn(program, args, { ...apart, env, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => (output += text));
  }
  const end = () => {
    if (IS_WINDOWS) child.kill();
    else if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
  };
  signal?.addEventListener("abort", end);
  try {
    const [status] = (await once(child, "close")) as [number | null];
    if (status !== 0) throw new ProgramError(program, status, output);
    return output;
  } finally {
    signal?.removeEventListener("abort", end);
  }
}
