/** Where Claude Code keeps a project's memory by default. */

import { readFile } from "node:fs/promises";
import * as path from "node:path";
import { listing, real, repositoriesAround } from "./folders";

/** Claude Code cuts a longer name here, and adds a hash. */
const LONGEST_SLUG = 200;

export async function hasAutoMemory(claudeFolder: string, folder: string): Promise<boolean> {
  const projects = path.join(claudeFolder, "projects");
  const slug = (await projectOf(folder)).normalize("NFC").replace(/[^A-Za-z0-9]/g, "-");
  const start = slug.slice(0, LONGEST_SLUG);
  const names = start === slug ? [slug] : (await listing(projects)).filter((name) => name.startsWith(start));
  for (const name of names) {
    if ((await listing(path.join(projects, name, "memory"))).length) return true;
  }
  return false;
}

/** The folders of a repository, and all of its worktrees, share the memory of its first checkout. */
async function projectOf(opened: string): Promise<string> {
  const folder = real(opened);
  const top = repositoriesAround(folder)[0];
  if (!top) return folder;
  const link = await readFile(path.join(top, ".git"), "utf8").catch(() => "");
  const common = /^gitdir: (.*)[/\\]worktrees[/\\][^/\\]+$/.exec(link.trim())?.[1];
  if (!common) return top;
  return path.resolve(top, common, path.basename(common) === ".git" ? ".." : ".");
}
