/** Which folders have auto-memory. This needs no editor. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { hasAutoMemory } from "../src/server/autoMemory";
import { Session } from "./session";

void test("a subfolder, a worktree and a link share the memory of their repository", async (context) => {
  const session = new Session();
  context.after(() => session.close());
  const { scratch, project } = session;
  const remember = (name: string) => session.write(`../claude/projects/${name}/memory/MEMORY.md`, "- A note\n");
  const slug = (folder: string) => folder.replace(/[^A-Za-z0-9]/g, "-");
  const has = (folder: string) => hasAutoMemory(`${scratch}/claude`, folder);

  session.write("web/page.txt", "");
  const git = (...args: string[]) => execFileSync("git", ["-C", project, ...args], { stdio: "pipe" });
  git("init");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start");
  git("worktree", "add", "../tree");
  symlinkSync(project, `${scratch}/link`);
  assert.equal(await has(project), false);
  remember(slug(project));
  for (const name of ["demo", "demo/web", "tree", "tree/web", "link/web"]) {
    assert.ok(await has(`${scratch}/${name}`), name);
  }

  git("init", "web/vendored");
  assert.equal(await has(`${project}/web/vendored`), false);

  const long = `${scratch}/${"x".repeat(200)}`;
  mkdirSync(long);
  assert.equal(await has(long), false);
  remember(`${slug(long).slice(0, 200)}-1b2c`);
  assert.ok(await has(long));
});
