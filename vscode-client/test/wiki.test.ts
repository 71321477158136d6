/** Correcting a wiki's page from the palette, checked against the disk. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { Session, which } from "./session";
import { until, type Workbench } from "./workbench";

const PAGE = "wiki/concepts/kilns.md";
const INDEX = "# Index\n\n## Concepts\n\n- [[kilns]] — how we fire\n- [[clay]] — what we throw\n";
const ROW = ".quick-input-list .monaco-list-row";
const NEW_TEXT = '.monaco-editor[data-uri^="memls-text:"]';

const session = new Session();
let ui: Workbench;

function page(title: string, tag: string, body: string): void {
  const name = title.toLowerCase();
  const fields = `title: ${title}\ntags: [${tag}]\nsources: [${name}-guide.md]\nupdated: 2026-11-01`;
  session.write(`wiki/concepts/${name}.md`, `---\n${fields}\n---\n\n# ${title}\n\n${body}\n`);
  session.write(`raw/${name}-guide.md`, `# A guide to ${name}\n\nAn old book.\n`);
}

async function chooseFile(name: string): Promise<void> {
  await ui.see(".quick-input-title", "Files to ingest");
  // The dialog overwrites what is typed until it has listed its first folder.
  await ui.see(ROW, "..");
  await ui.find(".quick-input-box input").fill(`${session.project}/`);
  await ui.find(ROW, name).click();
}

before(async () => {
  page("Kilns", "firing", "## Firing\n\nThe kiln peaks at 1300 degrees.\n\n## Cooling\n\nThe kiln cools in 12 hours.");
  page("Clay", "mud", "Clay is wedged, and later goes into [[kilns]].");
  session.write("wiki/index.md", INDEX);
  session.write("wiki/log.md", "# Log\n");
  session.write("news.md", "# Kiln news\n\nThe kiln peaks at 1240 degrees.\n\nIts chat helper has a system prompt.\n");
  session.write("cooling.md", "# Slow cooling\n\nThe kiln cools in 20 hours after each firing.\n");
  session.write("AGENTS.md", Array.from({ length: 12 }, (_, rule) => `Rule ${rule}: ${"xy ".repeat(1500)}\n`).join(""));
  session.write("CLAUDE.md", "@AGENTS.md\n");
  ui = await session.open([path.dirname(which("memls"))], { settings: { "memls.agent": "codex" } });
  await ui.see('[id$="memls.health"]', /Memory/);
});
after(() => session.close());

void test("a section is rewritten beside its source, and a mere mention of a marker costs one press", () =>
  ui.step("correct", async () => {
    await ui.command("memls: Correct a Wiki Page");
    await ui.choose("Which page is wrong?", "Kilns");
    await ui.choose("Which source corrects it?", "File");
    await chooseFile("news.md");
    await ui.choose("Which section", "Firing");
    await ui.choose("What should", "Write it myself");
    await ui.see(`${NEW_TEXT}.focused`, "1300");
    await ui.see('.monaco-editor[data-uri^="memls-source:"]', "1240");
    await ui.page.keyboard.press("Control+A");
    await ui.page.keyboard.insertText("It peaks at 1240 degrees.\n\nIt was measured twice.");
    await ui.photograph("correct-writing");
    await ui.page.keyboard.press("Control+Enter");
    const harmless = await ui.belowPreview("button", "it is harmless");
    await ui.photograph("correct-mention");
    await harmless.click();
    await ui.belowPreview("button", "Edit the text");
    await ui.photograph("correct-diff");
    await ui.apply(`Correct ${PAGE}`);
    assert.match(session.read(PAGE), /## Firing\n\nIt peaks at 1240 degrees\.\n\nIt was measured twice\.\n\n## Cooling/);
    assert.equal(session.read("wiki/index.md"), INDEX);
    await ui.gone(".tab", /New text|Source\.md/);
  }));

void test("after an ingest, a button corrects the page that the source touches, and its draft goes", () =>
  ui.step("add it there", async () => {
    await ui.command("memls: Ingest");
    await ui.choose("What is the source?", "File");
    await chooseFile("cooling.md");
    await ui.choose("Which topic?", "Let memls choose");
    await ui.answer("tags", "kilns");
    await ui.apply("Ingest");
    await ui.photograph("correct-offer");
    await ui.press("Add it there: kilns.md");
    await ui.choose("Which section", "Cooling");
    await ui.choose("What should", "Take the source's text");
    await ui.apply(`Correct ${PAGE}`);
    assert.match(session.read(PAGE), /## Cooling\n\nThe kiln cools in 20 hours after each firing\.\n$/);
    assert.equal(session.read("wiki/index.md"), INDEX);
    assert.equal(session.read("wiki/concepts/slow-cooling.md"), "");
  }));

void test("the view names its agent, and what that agent does not read is grey", () =>
  ui.step("codex", async () => {
    await ui.open("AGENTS.md");
    await ui.command("memls: Show What the Agent Reads");
    await ui.see(".pane-header", /Codex · AGENTS\.md/);
    await ui.see(".monaco-list-row", "CUT at line 8");
    await ui.page.keyboard.press("Control+1");
    await ui.page.keyboard.press("Control+End");
    const isGrey = `[...document.querySelectorAll(".view-line span")].some((span) => getComputedStyle(span).opacity < 1)`;
    await until("grey text", () => ui.page.evaluate<boolean>(isGrey));
    await ui.photograph("codex");
  }));
