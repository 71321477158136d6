import { existsSync, realpathSync } from "node:fs";
import { readdir } from "node:fs/promises";
import * as path from "node:path";

export function listing(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

/** Without links, if it exists. */
export function real(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}

/** The folder itself, and each one above it. */
function ancestors(folder: string): string[] {
  return folder === path.dirname(folder) ? [folder] : [folder, ...ancestors(path.dirname(folder))];
}

/** The top of each, the nearest first. */
export function repositoriesAround(folder: string): string[] {
  return ancestors(folder).filter((each) => existsSync(path.join(each, ".git")));
}

/** Also if a link leads in, or out again. */
export function liesIn(folder: string, top: string): boolean {
  return [...ancestors(folder), ...ancestors(real(folder))].map(real).includes(real(top));
}
