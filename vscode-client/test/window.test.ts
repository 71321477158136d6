/** One window with several folders: VS Code's own Markdown support, the Stores view, and a server that crashes. */

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { after, before, test } from "node:test";
import { Session, which } from "./session";
import { until, type Workbench } from "./workbench";

const STORES = '.pane:has([aria-label^="Stores"]) .monaco-list-row';
const STATUS = '[id$="memls.health"]';
const BADGE = '[class*="monaco-decoration-itemBadge"]';
const NOTICE = ".notification-list-item";
const SUGGESTIONS = ".suggest-widget .monaco-list-row .label-name";

const session = new Session();
let ui: Workbench;
let hasFailed = false;

function step(name: string, body: () => Promise<void>): void {
  void test(name, async (context) => {
    if (hasFailed) {
      context.skip("an earlier step failed");
      return;
    }
    hasFailed = true;
    await ui.step(name, body);
    hasFailed = false;
  });
}

function note(name: string, body: string, more = ""): string {
  return `---\nname: ${name}\ndescription: About the ${name}\ntype: reference\n${more}---\n\n${body}\n`;
}

function index(...names: string[]): string {
  return names.map((name) => `- [${name}](${name}.md) — about the ${name}\n`).join("");
}

function setFolders(names: string[], settings = {}): string {
  return session.write("../all.code-workspace", JSON.stringify({ folders: names.map((path) => ({ path })), settings }));
}

function serverId(): number {
  return Number(session.read("../server.pid"));
}

async function crash(): Promise<void> {
  const id = await until("a server", serverId);
  rmSync(`${session.scratch}/server.pid`);
  process.kill(id, "SIGKILL");
}

before(async () => {
  session.write("README.md", "# The pottery\n");
  session.write("../shop/README.md", "# The shop\n");
  const script = `#!/bin/sh
[ -e '${session.scratch}/broken' ] && exit 1
echo $$ > '${session.scratch}/server.pid'
exec '${which("memls")}' "$@"
`;
  const settings = { "memls.server.path": session.write("../server.sh", script, 0o755) };
  ui = await session.open([], { settings, workspace: setFolders(["demo", "shop"]) });
});
after(() => session.close());

step("an agent's first memory starts the server, and a later store is found too", async () => {
  await session.activation();
  assert.equal(serverId(), 0);
  const own = `../.claude/projects/${session.project.replace(/[^A-Za-z0-9]/g, "-")}/memory`;
  session.write(`${own}/MEMORY.md`, index("habit"));
  session.write(`${own}/habit.md`, note("habit", "Answers are short."));
  await ui.find(STATUS).click();
  await ui.see(STORES, "habit");

  session.write("memory/kiln.md", note("kiln", "# Kiln\n\n## Firing\n\nIt takes a [glaze](glaze.md) and [[clay]]."));
  session.write("memory/glaze.md", note("glaze", "See [how](kiln.md#firing).\n\nSee [[kiln#Firing]]."));
  session.write("memory/clay.md", note("clay", "It comes from the river.", "related: ./kiln.md\n"));
  session.write("memory/MEMORY.md", index("kiln", "glaze", "clay"));
  await ui.see(STORES, "glaze");
});

step("a definition is not offered twice, and a wikilink has one", async () => {
  // The breadcrumbs show that VS Code's own support has started.
  await ui.open("memory/kiln.md");
  await ui.goTo(9);
  await ui.see(".monaco-breadcrumb-item", "## Firing");
  for (const line of [7, 9]) {
    await ui.open("memory/glaze.md");
    await ui.goTo(line, 14);
    await ui.page.keyboard.press("F12");
    // With two, VS Code would stay here and show a list.
    await ui.see(".tab.active", "kiln.md");
    await ui.see(".statusbar-item", "Ln 9,");
  }
});

step("each reference is listed once, wikilinks included", async () => {
  await ui.open("memory/kiln.md");
  await ui.goTo(9, 5);
  await ui.page.keyboard.press("Shift+F12");
  await ui.see(".peekview-title", "References (2)");
  await ui.see(".ref-tree .monaco-list-row", "[[kiln#Firing]]");
});

step("a heading is in the outline and among the symbols once", async () => {
  for (const typed of ["@firing", "#firing"]) {
    await ui.open("memory/kiln.md");
    await ui.page.keyboard.press("F1");
    await ui.find(".quick-input-box input").fill(typed);
    await ui.see(".quick-input-list-row .label-name", "Firing");
    assert.equal(await ui.find(".quick-input-list-row .label-name", "Firing").count(), 1, typed);
    await ui.page.keyboard.press("Escape");
  }
});

step("a link's hover has one card and one way to follow it", async () => {
  await ui.open("memory/kiln.md");
  await ui.see(".detected-link", "clay");
  await ui.goTo(11, 22);
  await ui.command("Show or Focus Hover");
  await ui.see(".monaco-hover .hover-row", "About the glaze");
  assert.equal(await ui.find(".monaco-hover .hover-row", "About the glaze").count(), 1);
  assert.equal(await ui.find(".monaco-hover .hover-row", "Follow link").count(), 1);
});

step("a completion is offered once, and a wikilink completes", async () => {
  await ui.open("memory/clay.md");
  for (const [typed, label] of [
    ["[a](gla", /^glaze\.md$/],
    ["[a](kiln.md#fir", /^#?firing$/],
    ["[[gla", /^glaze$/],
  ] as const) {
    await ui.page.keyboard.press("Control+End");
    await ui.page.keyboard.insertText(`\n${typed}`);
    await ui.page.keyboard.press("Control+Space");
    await ui.see(SUGGESTIONS, label);
    assert.equal(await ui.find(SUGGESTIONS, label).count(), 1, typed);
    await ui.page.keyboard.press("Escape");
  }
  await ui.command("File: Revert File");
});

step("renaming a heading repairs links and wikilinks, once each", async () => {
  await ui.open("memory/kiln.md");
  await ui.goTo(9, 5);
  await ui.page.keyboard.press("F2");
  await ui.find(".rename-input").fill("Baking");
  await ui.page.keyboard.press("Enter");
  await until("the links", () => session.read("memory/glaze.md").includes("(kiln.md#baking).\n\nSee [[kiln#Baking]]."));
});

step("a moved file's links are repaired once, though VS Code is set to repair them too", async () => {
  setFolders(["demo", "shop"], { "markdown.updateLinksOnFileMove.enabled": "always", "memls.inlayHints": false });
  await ui.open("memory/kiln.md");
  await ui.command("File: Reveal Active File in Explorer View");
  await ui.see(".explorer-folders-view .monaco-list-row.focused", "kiln.md");
  await ui.page.keyboard.press("F2");
  await ui.find(".explorer-folders-view input").fill("tools/kiln.md");
  await ui.page.keyboard.press("Enter");
  // VS Code asks before an extension edits files for a move.
  await ui.press("OK");
  await ui.see(".view-line", "../glaze.md");
  await ui.command("File: Save All");
  await until("the link on disk", () => session.read("memory/tools/kiln.md").includes("[glaze](../glaze.md) and [[clay]]"));
  await until("the field on disk", () => session.read("memory/clay.md").includes("related: ./tools/kiln.md\n"));
  assert.match(session.read("memory/glaze.md"), /\(tools\/kiln\.md#baking\)/);
  await ui.command("View: Close All Editors");
});

step("a large flat store is grouped, with counts and badges, and the open note is revealed", async () => {
  const names = (stem: string) => Array.from({ length: 15 }, (_, number) => `${stem}-${number}`);
  for (const name of [...names("bowl"), ...names("vase")]) session.write(`../shop/memory/${name}.md`, note(name, name));
  session.write("../shop/memory/vase-7.md", note("vase-7", "See [the list](gone.md)."));
  session.write("../shop/memory/jug.md", note("jug", "Jugs are sold.", "status: archived\n"));
  session.write("../shop/memory/MEMORY.md", `# Memory\n\n## Vases\n\n${index(...names("vase"))}\n## Bowls\n\n${index(...names("bowl"))}`);
  await ui.find(STATUS).click();
  await ui.open("memory/vase-7.md");
  await ui.see(`${STORES}.selected`, "vase-7");
  await ui.see(`${STORES}.selected ${BADGE}`);
  await ui.photograph("stores");
  await ui.find(".pane-header", "Stores").hover();
  await ui.page.getByRole("button", { name: "Collapse All" }).filter({ visible: true }).click();
  await ui.find(STORES, /shop · 30 entries/).click();
  await ui.see(STORES, /Retired\s*1/);
  assert.deepEqual(await ui.find(`${STORES}[aria-level="2"] .label-name`).allInnerTexts(), ["Index", "Vases", "Bowls", "Retired"]);
  await ui.find(STORES, /Vases\s*15/).locator(BADGE).waitFor();
  assert.equal(await ui.find(STORES, "Bowls").locator(BADGE).count(), 0);
});

step("each folder has its own settings, and its own start for relative paths", async () => {
  await ui.open("memory/vase-7.md");
  await ui.see(".codelens-decoration");
  session.write("../shop/.vscode/settings.json", JSON.stringify({ "memls.codeLens": false }));
  await ui.gone(".codelens-decoration");
  await ui.open("memory/glaze.md");
  await ui.see(".codelens-decoration");

  await ui.open("memory/bowl-3.md");
  await ui.command("memls: Move Entry");
  await ui.choose("Which file", "bowl-3");
  await ui.answer("Its new path", "memory/dish.md");
  await ui.apply("Move");
  assert.match(session.read("../shop/memory/dish.md"), /bowl-3/);
  await ui.command("View: Close All Editors");
});

step("a folder that leaves takes its store and findings along, and brings them back", async () => {
  await ui.see(`${STATUS} .codicon-error`);
  setFolders(["demo"]);
  await ui.gone(STORES, "30 entries");
  await ui.gone(`${STATUS} .codicon-error`);
  await ui.see('[id="status.problems"]', /^\s*0\s/);
  setFolders(["demo", "shop"]);
  await ui.see(`${STATUS} .codicon-error`);
  await ui.see('[id="status.problems"]', /^\s*1\s/);
});

step("a crash ends a waiting command with a message, and findings and views return", async () => {
  await ui.open("memory/vase-7.md");
  await ui.see(".squiggly-error");
  process.kill(serverId(), "SIGSTOP");
  await ui.command("memls: Audit");
  await ui.see(NOTICE, "memls: Audit");
  await crash();
  await ui.see(NOTICE, "The memls server stopped before it finished.");
  session.write("../shop/memory/vase-7b.md", note("vase-7b", "A second [list](gone.md)."));
  await ui.see('[id="status.problems"]', /^\s*2\s/);
  await ui.see(".squiggly-error");
  await ui.open("memory/vase-7b.md");
  await ui.see(`${STORES}.selected`, "vase-7b");
});

step("repeated crashes end in one message, with buttons", async () => {
  // The step before was the first.
  await crash();
  session.write("../shop/memory/vase-7c.md", note("vase-7c", "A third [list](gone.md)."));
  await ui.see('[id="status.problems"]', /^\s*3\s/);
  await crash();
  await ui.see(`${NOTICE} .monaco-button`, "Show Log");
  await ui.see(".welcome-view-content", "The memls server is not running.");
  await ui.photograph("crashed");
  assert.deepEqual([...ui.errors], ["The memls server crashed 3 times in a few minutes, so it was not started again."]);

  session.write("../broken", "");
  await ui.press("Restart");
  await ui.see(NOTICE, "could not start");
  assert.deepEqual([...ui.errors].slice(1), ["The memls server could not start."]);
  rmSync(`${session.scratch}/broken`);
  await ui.find(NOTICE, "could not start").locator(".monaco-button", { hasText: "Restart" }).click();
  await ui.see(".squiggly-error");
  await ui.see(STORES, /demo · 3 entries/);
  ui.errors.clear();
});
