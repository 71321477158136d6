/** The demo's tour, and the rest of the client, checked against the disk. Later steps build on earlier ones. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { Session, which } from "./session";
import { until, type Workbench } from "./workbench";

const QUEUE = '.pane:has([aria-label^="Review Queue"]) .monaco-list-row';
const STORES = '.pane:has([aria-label^="Stores"]) .monaco-list-row';
const STATUS = '[id$="memls.health"]';

const session = new Session();
const index = () => session.read("memory/MEMORY.md");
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

before(async () => {
  session.memls("demo", "demo");
  ui = await session.open([path.dirname(which("memls"))]);
});
after(() => session.close());

step("the status bar shows the stores' health, and opens the Memory view", async () => {
  await ui.find(STATUS, /Memory\s+\d/).click();
  await ui.see(STORES, "llmmem");
  await ui.see(QUEUE, "Token bucket");
});

step("a broken link has a diagnostic and a quick fix", async () => {
  await ui.open("memory/deploy.md");
  await ui.see(".squiggly-error");
  await ui.goTo(7, 55);
  await ui.codeAction(/database\.md/, "quick-fix");
  await ui.gone(".squiggly-error");
  await ui.page.keyboard.press("Control+s");
  await until("the fix on disk", () => session.read("memory/deploy.md").includes("[database](database.md)"));
});

step("a fix to a closed index is saved", async () => {
  await ui.open("memory/cache.md");
  await ui.goTo(2, 8);
  await ui.codeAction("Add a row");
  await until("the row on disk", () => index().includes("(cache.md)"));
  await ui.gone(".tab.dirty");
});

step("supersede from the light bulb shows a diff before it writes", async () => {
  await ui.open("memory/queue.md");
  await ui.codeAction("Supersede this entry");
  await ui.choose("What replaces it?", "A new fact");
  await ui.answer("What is true now?", "Jobs run on Postgres");
  await ui.answer("Why?", "RabbitMQ was retired");
  await ui.find(".quick-input-action .monaco-button", "OK").click();
  await ui.previewShows("jobs.md");
  await ui.belowPreview("#apply:focus");
  await ui.photograph("preview");
  assert.doesNotMatch(session.read("memory/queue.md"), /superseded/);
  await ui.apply("Supersede");
  assert.match(session.read("memory/queue.md"), /status: superseded[^]*RabbitMQ was retired/);
  assert.match(index(), /\(jobs\.md\)/);
  await ui.see(".tab.active", "jobs.md");
});

step("ingest from the palette", async () => {
  await ui.open("inbox/leaky-bucket.md");
  await ui.command("memls: Ingest");
  await ui.choose("What is the source?", "Selection");
  await ui.choose("Which store?", "llmmem");
  await ui.choose("Which topic?", "limits");
  await ui.previewShows("leaky-bucket.md");
  await ui.apply("Ingest");
  assert.match(session.read("llmmem/mem/index.md"), /\(limits\/leaky-bucket\.md\)/);
  assert.match(readdirSync(`${session.project}/llmmem/raw/limits`).join(), /leaky-bucket\.md/);
});

step("a discarded preview writes nothing", async () => {
  await ui.command("memls: Archive Entry");
  await ui.see(".quick-input-list .monaco-list-row", "cache.md");
  await ui.photograph("picker");
  await ui.choose("Which entry", "cache");
  await ui.answer("Why?", "");
  await ui.discard();
  assert.doesNotMatch(session.read("memory/cache.md"), /archived/);
});

step("archive offers to save an unsaved buffer", async () => {
  await ui.open("memory/cache.md");
  await ui.page.keyboard.press("Control+End");
  await ui.page.keyboard.insertText("Carts moved.");
  await ui.see(".tab.dirty");
  await ui.command("memls: Archive Entry");
  await ui.choose("Which entry", "cache");
  await ui.answer("Why?", "No longer true");
  await ui.see(".monaco-dialog-box", "memory/cache.md");
  await ui.photograph("unsaved");
  await ui.press("Save and Continue");
  await ui.apply("Archive");
  assert.match(session.read("memory/cache.md"), /status: archived[^]*Carts moved\./);
  assert.doesNotMatch(index(), /cache\.md/);
});

step("undo takes the archive back", async () => {
  await ui.command("memls: Run Any Operation");
  await ui.type("Which operation?", "Undo");
  await ui.choose("Which operation?", "Undo Last Operation");
  await ui.apply("Undo");
  assert.match(index(), /\(cache\.md\)/);
});

step("a code lens shows the backlinks", async () => {
  await ui.open("memory/deploy.md");
  await ui.find(".codelens-decoration a", "backlink").click();
  await ui.see(".peekview-widget", "MEMORY.md");
});

step("a review from the queue is by the reviewer in the settings, set without a restart", async () => {
  await ui.open("memory/deploy.md");
  await ui.see(".codelens-decoration");
  session.write(".vscode/settings.json", JSON.stringify({ "memls.reviewer": "tester", "memls.codeLens": false }));
  await ui.gone(".codelens-decoration");
  const row = ui.find(QUEUE, "Token bucket");
  await row.click();
  await ui.see(".tab.active", "token-bucket.md");
  await row.hover();
  await ui.photograph("queue");
  await row.getByRole("button", { name: "Mark as Reviewed" }).click();
  await ui.apply("Review");
  assert.match(session.read("llmmem/raw/limits/token-bucket.md"), /Trust: verified[^]*Reviewer: tester/);
  await ui.gone(QUEUE, "Token bucket");
});

step("remember, then forget for good after a second question", async () => {
  await ui.command("memls: Remember");
  await ui.answer("What should be remembered?", "Invoices are numbered by year");
  await ui.choose("What kind", "reference");
  await ui.apply("Remember");
  const name = /\((.*invoices.*\.md)\)/.exec(index())?.[1] ?? "";
  assert.match(session.read(`memory/${name}`), /type: reference/);
  await ui.command("memls: Forget");
  await ui.choose("Which entry", "invoices");
  await ui.choose("How thoroughly?", "Delete");
  await ui.answer("Why?", "");
  await (await ui.belowPreview("#apply")).click();
  await ui.see(".monaco-dialog-box", "cannot be undone");
  await ui.press("Apply");
  await until("the file to go", () => !session.read(`memory/${name}`) && !index().includes(name));
});

step("quarantine from the palette, and release from the queue", async () => {
  const source = () => session.read("llmmem/raw/limits/token-bucket.md");
  await ui.command("memls: Quarantine");
  await ui.choose("Which file", "Token bucket");
  await ui.answer("Why?", "");
  await ui.apply("Quarantine");
  assert.match(source(), /Trust: quarantined/);
  const row = ui.find(QUEUE, /Token bucket\s*quarantined/);
  await row.hover();
  await ui.photograph("quarantine");
  await row.getByRole("button", { name: "Release" }).click();
  await ui.apply("Release");
  assert.match(source(), /Trust: verified/);
});

step("move repairs the links", async () => {
  await ui.command("memls: Move Entry");
  await ui.type("Which file", "database");
  await ui.choose("Which file", "database");
  await ui.answer("Its new path", "memory/postgres.md");
  await ui.apply("Move");
  assert.match(session.read("memory/postgres.md"), /Postgres 16/);
  assert.match(session.read("memory/deploy.md"), /\(postgres\.md\)/);
});

step("a store's text is never an icon or a link", async () => {
  session.write("llmmem/mem/limits/[a](command:b).md", "# Odd $(bug) title\n\n> Trust: unverified\n\nText.\n");
  await ui.see(QUEUE, "(bug)");
  await ui.command("memls: Archive Entry");
  await ui.see(".quick-input-list .monaco-list-row", "(bug)");
  assert.equal(await ui.find(".codicon-bug").count(), 0);
  await ui.choose("Which entry", "Odd");
  await ui.answer("Why?", "");
  await ui.apply("Archive");
  await ui.see(".notification-list-item", "(command:b)");
  assert.equal(await ui.find(".notification-list-item-message a").count(), 0);
});

step("a long index shows where the agent stops reading", async () => {
  session.write("memory/MEMORY.md", index() + Array.from({ length: 210 }, (_, n) => `Line ${n} of padding\n`).join(""));
  await ui.open("memory/MEMORY.md");
  await ui.goTo(201);
  const marked = `[...document.querySelectorAll(".view-line span")]
    .find((span) => getComputedStyle(span, "::after").content.includes("stops reading"))?.closest(".view-line").textContent`;
  const line = await until("the mark", () => ui.page.evaluate<string | undefined>(marked));
  assert.equal(line.replace(/\s/g, " "), index().split("\n")[200]);
  await ui.photograph("cutoff");
});

step("the context view follows the open file", async () => {
  const rows = '.pane:has([aria-label^="What the Agent Reads"]) .monaco-list-row';
  session.write("CLAUDE.md", "@docs/style.md\n");
  session.write("AGENTS.md", "Use spaces.\n");
  session.write("docs/style.md", "Use tabs.\n");
  session.write("db/schema.sql", "select 1;\n");
  session.write(".claude/rules/sql.md", "---\npaths: ['**/*.sql']\n---\nName each constraint.\n");
  await ui.command("memls: Show What the Agent Reads");
  await ui.see(rows, /CLAUDE\.md\s*SHADOWS AGENTS\.md/);
  await ui.see(rows, "style.md");
  assert.equal(await ui.find(rows, "sql.md").count(), 0);
  await ui.open("db/schema.sql");
  await ui.see(rows, "sql.md");
  await ui.photograph("context");
});
