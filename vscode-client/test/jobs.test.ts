/** The audit's queue, checked against the disk. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { Session, which } from "./session";
import { until, type Workbench } from "./workbench";

const ROW = ".quick-input-list .monaco-list-row";
const NOTES = {
  vent: "Change 88 still awaits review.",
  timer: "Change 88 was merged.",
  kiln: "The big kiln holds 12 shelves.",
  oven: "The big kiln holds 14 shelves.",
};

const session = new Session();
let ui: Workbench;

async function choose(prompt: string, text: string): Promise<void> {
  await ui.see(`.quick-input-box input[placeholder^="${prompt}"]`);
  await ui.find(ROW, text).first().click();
}

before(async () => {
  session.memls("demo", "demo");
  for (const [name, text] of Object.entries(NOTES)) {
    session.write(`memory/${name}.md`, `---\nname: ${name}\n---\n\n${text}\n`);
  }
  session.write("glaze.py", "def mix_glaze(): ...\n");
  session.write("memory/glaze.md", "---\nname: glaze\n---\n\nCall `mix_glaze` before each firing.\n");
  ui = await session.open([path.dirname(which("memls"))]);
  await ui.see('[id$="memls.health"]', /Memory\s+\d/);
});
after(() => session.close());

void test("the audit shows two notes side by side, and takes one verdict after another", () =>
  ui.step("audit", async () => {
    await ui.command("memls: Audit");
    await choose("What do you want to judge?", "kiln.md");
    await ui.see('.monaco-editor[data-uri$="kiln.md"]', "12");
    await ui.see('.monaco-editor[data-uri$="oven.md"]', "14");
    await choose("Your verdict?", "Both stand");
    await until("the verdict", () => session.read("memory/.memls-audit.jsonl").includes('["kiln.md", "oven.md"]'));

    await choose("What do you want to judge?", "vent.md");
    await choose("Your verdict?", "Supersede vent.md with timer.md");
    await ui.apply("Supersede vent.md");
    await ui.see(".notification-list-item", "Nothing needs judgement.");
    assert.match(session.read("memory/vent.md"), /superseded/);
  }));

void test("a file of the code leads to the notes that cite it", () =>
  ui.step("about", async () => {
    await ui.open("glaze.py");
    await ui.command("memls: Show Notes About This File");
    await choose("Open which note?", "before each firing");
    await ui.see('.monaco-editor[data-uri$="glaze.md"]', "mix_glaze");
  }));
