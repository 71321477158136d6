/** Starting a note, and bringing an index under its budget, in a store of a few hundred notes. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { Session, which } from "./session";
import { until, type Workbench } from "./workbench";

const INDEX = "memory/MEMORY.md";
const FOLD = "Bring the index under its budget";
const RULES = "\n## Working style\n\n- [Plain](plain.md) — plain words\n- Never push on Fridays.\n";
const SUGGESTION = ".suggest-widget .monaco-list-row";

const session = new Session();
let ui: Workbench;
let crowded = "# Memory\n";

function step(name: string, body: () => Promise<void>): void {
  void test(name, () => ui.step(name, body));
}

function note(name: string, description: string, type: string, body = `${description}.`): string {
  return `---\nname: ${name}\ndescription: ${description}\ntype: ${type}\n---\n\n${body}\n`;
}

async function save(file: string, words: string): Promise<void> {
  await until(`${file} to hold ${words}`, async () => {
    await ui.page.keyboard.press("Control+s");
    return session.read(file).includes(words);
  });
}

before(async () => {
  for (let n = 0; n < 300; n++) {
    session.write(`memory/batch-${n}.md`, note(`batch-${n}`, `Batch ${n} holds ${n * 7} pots`, "project"));
    crowded += `${n % 50 ? "" : `\n## Shelf ${n / 50}\n\n`}- [Batch ${n}](batch-${n}.md) — ${n * 7} pots\n`;
  }
  session.write(INDEX, (crowded += RULES));
  session.write("memory/plain.md", note("plain", "Plain words", "feedback"));
  session.write("memory/kiln.md", "");
  session.write("memory/glaze.md", "");
  ui = await session.open([path.dirname(which("memls"))]);
  await ui.see('[id$="memls.health"]', /Memory\s+\d/);
});
after(() => session.close());

step("the light bulb at the cut brings the index under its budget, and undo takes that back", async () => {
  await ui.open(INDEX);
  await ui.goTo(201);
  await ui.codeAction(FOLD, "budget-bulb");
  await ui.previewShows("_index-shelf");
  await ui.belowPreview("li", "Before: 324 of 200 lines");
  await ui.photograph("budget-preview");
  await ui.apply(FOLD);
  assert.ok(session.read(INDEX).split("\n").length <= 200 && session.read(INDEX).endsWith(RULES));
  await ui.command("memls: Undo");
  await ui.apply("Undo");
  assert.equal(session.read(INDEX), crowded);
});

step("so does the lens", async () => {
  await ui.open(INDEX);
  await ui.goTo(1);
  await ui.find(".codelens-decoration a", FOLD).first().click();
  await ui.apply(FOLD);
  await ui.open(INDEX);
  await ui.see(".codelens-decoration", /Index budget: \d\d% used/);
  await ui.gone(".codelens-decoration", FOLD);
  assert.ok(!session.read(INDEX).includes("kiln"));
});

step("completion starts a note, and one quick fix lists it", async () => {
  const { keyboard } = ui.page;
  await ui.open("memory/kiln.md");
  await keyboard.press("Control+Space");
  await ui.see(SUGGESTION, "New note");
  await ui.photograph("note-completion");
  await keyboard.press("Enter");
  await ui.see(".view-line", "description:");
  await keyboard.type("The kiln cools overnight");
  await keyboard.press("Tab");
  await ui.see(SUGGESTION, "reference");
  await keyboard.press("ArrowDown");
  await ui.photograph("note-choices");
  await keyboard.press("Enter");
  await keyboard.press("Tab");
  await keyboard.type("Open it after noon.");
  await ui.codeAction("Add a row");
  await until("the row", () => session.read(INDEX).includes("(kiln.md) — The kiln cools overnight"));
  await save("memory/kiln.md", note("kiln", "The kiln cools overnight", "feedback", "Open it after noon."));
});

step("quick fixes alone turn a sentence into a valid, listed note", async () => {
  await ui.open("memory/glaze.md");
  await ui.page.keyboard.type("Glaze dries in an hour.");
  await ui.codeAction("Apply all safe memls fixes", "note-fixes");
  await until("the row", () => session.read(INDEX).includes("(glaze.md) — Glaze dries in an hour"));
  await ui.codeAction("Set `type` to `reference`");
  await save("memory/glaze.md", "type: reference");
  // It exits with an error if a warning is left.
  session.memls("check", "demo", "--strict");
});
