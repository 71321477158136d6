/** The graph of a wiki with 400 notes in five topics, 40 reports and 60 sources. Later steps build on earlier ones. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { after, before, test } from "node:test";
import type { Locator } from "playwright-core";
import { Session, which } from "./session";
import { until, type Workbench } from "./workbench";

const TOPICS = { caching: 120, queues: 100, storage: 80, billing: 60, deploys: 40 };
const SUBJECTS = "Backoff Quota Lease Shard Replica Batch Cursor Digest Ledger Probe Router Token".split(" ");
const ASPECTS = "limits timing sizing ownership recovery metrics defaults pitfalls rollout costs".split(" ");

interface Label {
  textContent: string;
  getBoundingClientRect(): object;
}

const session = new Session();
const notes = Object.entries(TOPICS).flatMap(([topic, size]) =>
  Array.from({ length: size }, (_, number) => {
    const title = `${SUBJECTS[number % 12] ?? ""} ${ASPECTS[Math.floor(number / 12)] ?? ""} in ${topic}`;
    return { title, file: `${topic}/${title.toLowerCase().replaceAll(" ", "-")}.md` };
  }),
);
let ui: Workbench;

function writeWiki(): void {
  const linkTo = (number: number) => {
    const note = notes[number % notes.length];
    return `- [${note?.title ?? ""}](../${note?.file ?? ""})\n`;
  };
  for (const [number, { title, file }] of notes.entries()) {
    const links = [number + 1, number * 7 + 3, number - (number % 20)].map(linkTo).join("");
    const broken = number % 50 === 9 ? "- [Gone](gone.md)\n" : "";
    const fields = `---\ntitle: ${title}\nsources: [paper-${number % 60}.md]\n---`;
    session.write(`wiki/${file}`, `${fields}\n\n# ${title}\n\n${links}${broken}`);
  }
  for (let number = 0; number < 60; number++) session.write(`raw/paper-${number}.md`, `# Paper ${number}\n\nText.\n`);
  for (let number = 0; number < 40; number++) {
    const day = new Date(Date.UTC(2026, 0, number + 1)).toISOString().slice(0, 10);
    session.write(`wiki/meta/lint-report-${day}.md`, `# Lint report ${day}\n\n${linkTo(number)}`);
  }
  session.write("wiki/index.md", `# Index\n\n${notes.map(({ title, file }) => `- [${title}](${file})\n`).join("")}`);
  session.write("wiki/log.md", "# Log\n");
}

const graph = (selector: string, hasText?: string): Locator =>
  ui.page.frameLocator("iframe.webview").frameLocator("#active-frame").locator(selector, { hasText });
const titles = (selector: string) => graph(`${selector} .title`).allTextContents();

/** Each label of the overview, with its place. */
async function view(): Promise<string> {
  await graph("#labels .note").first().waitFor();
  const labels = await graph("#labels .note").evaluateAll((all: Label[]) =>
    all.map((label) => `${label.textContent} ${JSON.stringify(label.getBoundingClientRect())}`),
  );
  return labels.sort().join("\n");
}

async function opens(title: string): Promise<void> {
  const file = notes.find((note) => note.title === title)?.file;
  assert.ok(file, title);
  await ui.see(`.monaco-editor[data-uri$="/${file}"]`);
}

function step(name: string, body: () => Promise<void>): void {
  void test(name, () => ui.step(name, body));
}

before(async () => {
  writeWiki();
  ui = await session.open([path.dirname(which("memls"))]);
});
after(() => session.close());

step("with no note open, the graph shows the topics, and no reports or sources until asked", async () => {
  await ui.command("memls: Show Graph");
  await graph(".topic", "caching").waitFor();
  const topics = Object.entries(TOPICS).map(([topic, size]) => `${topic} ${size}`);
  assert.deepEqual(await graph(".topic").allTextContents(), topics);
  await ui.photograph("graph-overview");
  await graph('input[data-category="report"]').check();
  await graph(".topic", "meta 40").waitFor();
  await graph('input[data-category="report"]').uncheck();
  await graph('#legend [data-health="error"]').click();
  assert.equal((await titles("#results")).length, 8);
  await ui.command("View: Close All Editors");
});

step("with a note open, it shows what links to the note and what the note links to", async () => {
  await ui.open("caching/quota-limits-in-caching.md");
  await ui.command("memls: Show Graph");
  await graph("#centre", "Quota limits in caching").waitFor();
  assert.deepEqual(await titles("#incoming"), ["Backoff limits in caching", "Cursor costs in caching"]);
  const linked = ["Backoff limits in caching", "Lease limits in caching", "Router limits in caching"];
  assert.deepEqual((await titles("#outgoing")).sort(), linked);
  await graph('input[data-category="source"]').check();
  await graph("#outgoing .note", "Paper 1").waitFor();
  await ui.photograph("graph-neighbours");
  await graph('input[data-category="source"]').uncheck();
  await graph("#outgoing .note", "Lease limits").click();
  await opens("Lease limits in caching");
  assert.deepEqual(await titles("#centre"), ["Quota limits in caching"]);
});

step("search lists notes by words in any order, and the keyboard leads to one", async () => {
  await graph("#find").fill("sizing shard");
  const found = await titles("#results");
  assert.deepEqual(found.toSorted(), Object.keys(TOPICS).map((topic) => `Shard sizing in ${topic}`).sort());
  await ui.photograph("graph-search");
  await ui.page.keyboard.press("ArrowDown");
  await ui.page.keyboard.press("Enter");
  assert.deepEqual(await titles("#centre"), [found[1]]);
  await ui.page.keyboard.press("Enter");
  await opens(found[1] ?? "");
});

step("a click on a label opens the note that it names, and the view outlives the click and a reload", async () => {
  await graph("#whole").click();
  const whole = await view();
  await graph(".topic", "storage").click();
  const zoomed = await until("the zoom", async () => ((await view()) === whole ? undefined : view()));
  const named = (await titles("#labels")).filter((title) => title.endsWith("storage")).slice(0, 3);
  assert.equal(named.length, 3);
  for (const title of named) {
    await graph("#labels .note", title).click();
    await opens(title);
  }
  assert.equal(await view(), zoomed);
  await ui.photograph("graph-zoomed");
  await Promise.all([ui.page.waitForEvent("load"), ui.command("Developer: Reload Window")]);
  await until("the same view", async () => (await view()) === zoomed);
  await graph("#labels .note", named[0]).click();
  await opens(named[0] ?? "");
});

step("a drag moves the view and opens nothing, and a click on a dot opens its note", async () => {
  const [earlier, tab] = [await view(), await ui.find(".tab.active").allInnerTexts()];
  await graph("#labels .note", "storage").first().dragTo(graph("#overview"));
  await until("the view to move", async () => (await view()) !== earlier);
  assert.deepEqual(await ui.find(".tab.active").allInnerTexts(), tab);

  // The pointer crosses the picture until the page names a note that has no label there.
  const area = await graph("#overview").boundingBox();
  assert.ok(area);
  let moves = 0;
  const pointed = await until("a dot", async () => {
    await ui.page.mouse.move(area.x + 20 + ((moves * 9) % (area.width - 40)), area.y + area.height / 2 + moves++ / 2);
    return graph("#overview canvas:hover").evaluateAll((all: { title: string }[]) => all[0]?.title);
  });
  await ui.page.mouse.down();
  await ui.page.mouse.up();
  await opens(pointed);
});

step("a new note appears in the open graph, and a half-typed search stays", async () => {
  await graph("#find").fill("tieri");
  session.write("wiki/storage/tiering.md", "# Tiering\n\nCold data moves.\n");
  await graph(".topic", "storage 81").waitFor();
  assert.equal(await graph("#find").inputValue(), "tieri");
  await graph("#results .title", "Tiering").waitFor();
});
