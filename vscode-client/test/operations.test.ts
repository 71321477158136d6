/** The operations that the tour leaves out, checked against the disk. Each test has its own files. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { Session, which } from "./session";
import type { Workbench } from "./workbench";

const ROW = ".quick-input-list .monaco-list-row";
// So deep that its link cannot also work from a folder of the wiki.
const ANSWER = "inbox/chats/2026/may/answer.md";
// In two parts, so that a scanner does not take this file for a leak.
const SECRET = "ghp_" + "k3Jd9Qw7Zr2Lm5Xv8Bn1Tc4Hy6Fp0Gs3Ae7U";

const session = new Session();
let ui: Workbench;

function step(name: string, body: () => Promise<void>): void {
  void test(name, () => ui.step(name, body));
}

function note(file: string, text: string, fields = ""): void {
  const name = path.basename(file, ".md");
  session.write(file, `---\nname: ${name}\ndescription: About ${name}\ntype: reference\n${fields}---\n\n${text}\n`);
}

async function ingest(file: string): Promise<void> {
  await ui.command("memls: Ingest");
  await ui.choose("What is the source?", "File");
  await ui.see(".quick-input-title", "Files to ingest");
  // The dialog overwrites what is typed until it has listed its first folder.
  await ui.see(ROW, "..");
  await ui.find(".quick-input-box input").fill(`${session.project}/inbox/`);
  await ui.find(ROW, file).click();
  await ui.choose("Which store?", "llmmem");
  await ui.choose("Which topic?", "limits");
}

before(async () => {
  session.memls("demo", "demo");
  const stores = Object.entries({ tidy: "agent", bare: "agent", team: "concept" });
  for (const [name, layout] of stores) session.memls("init", `demo/${name}`, "--layout", layout, "--yes");
  // `init` declared them above the project, which is out of reach once the project is a repository.
  const declared = stores.map(([name, layout]) => `[[store]]\npath = "${name}"\nlayout = "${layout}"\n`);
  session.write(".memls.toml", declared.join("\n"));
  note("memory/carts.md", "A cart holds at most fifty items.");
  note("memory/office.md", "The office closes at six.");
  note("memory/landlord.md", "The landlord is called Quimby.");
  note("memory/odd.md", "Intro.\n\nZebras $(bug) graze [here](command:b) <b>daily</b>.", "updated: 2020-01-01\n");
  note("memory/linker.md", "[Runbook](runbook.md) has the steps.");
  note("tidy/kiln.md", "Pots are fired on Fridays.");
  note("tidy/glaze.md", "Glaze dries overnight.");
  note("tidy/oven.md", "Pots are fired on Mondays.", "status: superseded\nsuperseded_by: kiln.md\n");
  session.write("bare/loose.md", "# Loose\n\nThis note has no fields.\n");
  session.write("inbox/keys.md", `# Vendor keys\n\nThe vendor limits each key on its own.\n\nOurs is ${SECRET}\n`);
  session.write(ANSWER, "Bursts are fine: see [Rate limiting](../../../../llmmem/mem/limits/rate-limiting.md).\n");
  session.write("llmmem/raw/limits/windows.md", "# Windows\n\n> Trust: unverified\n\nA window counts recent calls.\n");
  // Prune deletes only what git holds.
  const identity = ["-c", "user.name=tester", "-c", "user.email=tester@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "--no-verify", "-m", "Start"]]) {
    execFileSync("git", [...identity, ...args], { cwd: session.project, stdio: "pipe" });
  }
  ui = await session.open([path.dirname(which("memls"))]);
  await ui.see('[id$="memls.health"]', /Memory\s+\d/);
});
after(() => session.close());

step("recall searches all stores as the user types, and opens a hit at its line", async () => {
  await ui.command("memls: Recall");
  await ui.choose("Search where?", "All stores");
  await ui.type("What are you", "refills");
  await ui.see(ROW, /Token bucket.*unverified · (\d+ days? old|today).*refills at a fixed rate/);
  await ui.type("What are you", "zebra");
  await ui.see(ROW, /days old.*\(bug\)/);
  await ui.photograph("recall");
  assert.equal(await ui.find(`${ROW} :is(.codicon-bug, a[href], b)`).count(), 0);
  await ui.page.keyboard.press("Enter");
  await ui.see(".tab.active", "odd.md");
  await ui.see(".statusbar-item", "Ln 10, Col 1");
});

step("recall keeps to one store", async () => {
  await ui.command("memls: Recall");
  await ui.choose("Search where?", "llmmem");
  await ui.type("What are you", "zebra");
  await ui.see(ROW, "Nothing found");
  await ui.type("What are you", "bursts");
  await ui.see(ROW, "Rate limiting");
});

step("merge carries the loser's facts over", async () => {
  await ui.command("memls: Merge");
  await ui.type("Which entry", "carts.md");
  await ui.choose("Which entry", "carts");
  await ui.type("Into which", "cache.md");
  await ui.choose("Into which", "cache");
  await ui.apply("Merge");
  assert.match(session.read("memory/cache.md"), /fifty items/);
  assert.match(session.read("memory/carts.md"), /status: superseded/);
});

step("consolidate prunes, and leaves out an unticked item", async () => {
  await ui.command("memls: Consolidate");
  await ui.choose("Which store?", "tidy");
  await ui.choose("What about", "Prune");
  await ui.choose("Untick", "glaze.md");
  await ui.see(".quick-input-count", "2 Selected");
  await ui.photograph("consolidate");
  await ui.find(".quick-input-action .monaco-button", "OK").click();
  await ui.apply("Consolidate");
  assert.match(session.read("tidy/MEMORY.md"), /\(kiln\.md\)/);
  assert.doesNotMatch(session.read("tidy/MEMORY.md"), /glaze/);
  assert.equal(session.read("tidy/oven.md"), "");
});

step("ingest a file", async () => {
  await ingest("leaky-bucket.md");
  await ui.apply("Ingest");
  assert.match(session.read("llmmem/mem/limits/leaky-bucket.md"), /constant rate/);
});

step("ingest offers to redact a secret", async () => {
  await ingest("keys.md");
  await ui.press("Redact it and go on");
  await ui.apply("Ingest");
  assert.match(session.read("llmmem/mem/limits/vendor-keys.md"), /limits each key/);
  assert.throws(() => execFileSync("grep", ["-r", SECRET, `${session.project}/llmmem`]), { status: 1 });
});

step("compile a raw source", async () => {
  await ui.command("memls: Compile");
  await ui.choose("Which source", "Windows");
  await ui.choose("Where does it go?", "A new article");
  await ui.answer("title", "Sliding windows");
  await ui.apply("Compile");
  assert.match(session.read("llmmem/mem/limits/sliding-windows.md"), /Raw: .*windows\.md/);
});

step("archive an answer whose links start from its own file", async () => {
  await ui.open(ANSWER);
  await ui.command("memls: Archive an Answer");
  await ui.choose("Where is the answer?", "Selection");
  await ui.answer("title", "On bursts");
  await ui.choose("Which topic?", "Let memls choose");
  await ui.apply("Archive the answer");
  assert.match(session.read("llmmem/mem/limits/on-bursts.md"), /see \[Rate limiting\]\(rate-limiting\.md\)/);
});

step("adopt adds the missing fields", async () => {
  await ui.command("memls: Add Missing Fields");
  await ui.choose("Which store?", "bare");
  await ui.apply("Add missing fields");
  assert.match(session.read("bare/loose.md"), /^---\n[^]*name: /);
});

step("promote to another store", async () => {
  await ui.command("memls: Promote");
  await ui.type("Which entry", "office.md");
  await ui.choose("Which entry", "office");
  await ui.choose("Where to?", "team");
  await ui.apply("Promote");
  assert.match(session.read("team/INDEX.md"), /office/);
  assert.match(session.read("memory/office.md"), /status: archived/);
});

step("forget redacts after a second question", async () => {
  await ui.command("memls: Forget");
  await ui.type("Which entry", "landlord.md");
  await ui.choose("Which entry", "landlord");
  await ui.choose("How thoroughly?", "Redact");
  await ui.answer("Why?", "");
  await (await ui.belowPreview("#apply")).click();
  await ui.see(".monaco-dialog-box", "cannot be undone");
  assert.match(session.read("memory/landlord.md"), /Quimby/);
  await ui.press("Apply");
  await ui.see(".notification-list-item", "Done: Forget");
  assert.match(session.read("memory/redacted.md"), /name: redacted/);
  assert.doesNotMatch(session.read("memory/redacted.md"), /Quimby|landlord/);
});

step("a quick fix creates a missing note", async () => {
  await ui.open("memory/linker.md");
  await ui.see(".squiggly-error");
  await ui.goTo(7, 14);
  await ui.codeAction(/Create .*runbook\.md/);
  await ui.apply("Create");
  assert.match(session.read("memory/runbook.md"), /name: /);
  assert.doesNotMatch(session.read("memory/MEMORY.md"), /runbook/, "an empty note is not listed");
  await ui.open("memory/linker.md");
  await ui.gone(".squiggly-error");
});
