/** Notes and code lead to each other, and the disk is consistent after a rename. Later steps build on earlier ones. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { Session, which } from "./session";
import { until, type Workbench } from "./workbench";

const [NOTE, INDEX, CODE] = ["memory/glaze.md", "memory/MEMORY.md", "src/glaze.js"];
const GLAZE = "const REST = 12;\n\nfunction mixGlaze(parts) {\n  return parts.join();\n}\n\nfunction sieveGlaze() {}\n";
const SUGGESTION = ".suggest-widget .monaco-list-row .label-name";
const LENS = ".codelens-decoration a";
const STATUS = '[id$="memls.health"]';

const session = new Session();
let ui: Workbench;

function step(name: string, body: () => Promise<void>): void {
  void test(name, () => ui.step(name, body));
}

function note(name: string, body: string): string {
  return `---\nname: ${name}\ndescription: About the ${name}\ntype: reference\n---\n\n${body}\n`;
}

function commit(): void {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: session.project });
  git("init", "-q");
  git("add", "-A");
  git("-c", "user.name=Ada", "-c", "user.email=ada@example.org", "commit", "-qm", "Change");
}

async function renameInTree(file: string, name: string): Promise<void> {
  await ui.open(file);
  await ui.command("File: Reveal Active File in Explorer View");
  await ui.see(".explorer-folders-view .monaco-list-row.focused", path.basename(file));
  await ui.page.keyboard.press("F2");
  await ui.find(".explorer-folders-view input").fill(name);
  await ui.page.keyboard.press("Enter");
}

before(async () => {
  session.write(NOTE, note("glaze", "Call `mixGlaze` first. It is in `src/glaze.js`."));
  session.write("memory/kiln.md", note("kiln", "The kiln cools overnight."));
  session.write(INDEX, "- [Glaze](glaze.md) — the glaze\n- [Kiln](kiln.md) — the kiln\n");
  session.write("CLAUDE.md", "# Pottery\n\nNever skip `mixGlaze`.\n\nSee @docs/gone.md\n");
  session.write(CODE, GLAZE);
  commit();
  session.write(CODE, GLAZE.replace("join()", 'join("+")'));
  commit();
  ui = await session.open([path.dirname(which("memls"))], {
    settings: { "javascript.updateImportsOnFileMove.enabled": "never" },
  });
});
after(() => session.close());

step("the status item counts an instruction file's error", async () => {
  await ui.see(STATUS, /Memory\s+1/);
  await ui.see(`${STATUS}[aria-label*="1 instruction file · 1 error"]`);
});

step("a cited name shows its code and what has changed, and leads there", async () => {
  await ui.open(NOTE);
  await ui.goTo(7, 9);
  await until("a hover with the history", async () => {
    await ui.page.keyboard.press("Escape");
    await ui.command("Show or Focus Hover");
    await ui.see(".monaco-hover", "function mixGlaze(parts)");
    return ui.find(".monaco-hover", "Changed since this line was written").count();
  });
  await ui.photograph("code-hover");
  await ui.page.keyboard.press("Escape");
  await ui.page.keyboard.press("F12");
  await ui.see(`.monaco-editor.focused[data-uri$="${CODE}"]`);
  await ui.see(".statusbar-item", "Ln 3, Col 10");
});

step("typing alone brings names in a code span, and notes after `](`", async () => {
  const { keyboard } = ui.page;
  await ui.open(NOTE);
  await keyboard.press("Control+End");
  await keyboard.type("Then `");
  await ui.see(SUGGESTION, "src/");
  await keyboard.type("sie", { delay: 100 });
  await ui.see(SUGGESTION, "sieveGlaze");
  await ui.photograph("code-completion");
  await keyboard.press("Enter");
  await keyboard.type("` in [it](");
  await ui.see(SUGGESTION, /^kiln\.md$/);
  await keyboard.type("ki", { delay: 100 });
  await ui.gone(SUGGESTION, "MEMORY.md");
  await keyboard.press("Enter");
  await ui.see(".view-line", /Then\s`sieveGlaze`\sin\s\[it\]\(kiln\.md\)/);
  await ui.command("File: Revert File");
});

step("a lens on a definition shows the passages, and opens one", async () => {
  await ui.open(CODE);
  await ui.see(LENS, "1 note on this file");
  await ui.find(LENS, "2 notes").click();
  await ui.see(".quick-input-list-row", "Never skip `mixGlaze`.");
  await ui.photograph("code-lens");
  await ui.find(".quick-input-list-row", "Call `mixGlaze` first.").click();
  await ui.see(`.monaco-editor.focused[data-uri$="${NOTE}"]`);
  await ui.see(".statusbar-item", "Ln 7, Col 1");
});

step("a rename by the file's own language server offers to update the notes", async () => {
  await ui.open(CODE);
  await ui.goTo(3, 12);
  // The breadcrumbs show that the language's own server has started.
  await ui.see(".monaco-breadcrumb-item", "mixGlaze");
  await ui.page.keyboard.press("F2");
  await ui.find(".rename-input").fill("blendGlaze");
  await ui.page.keyboard.press("Enter");
  await ui.see(".view-line", "blendGlaze");
  await ui.page.keyboard.press("Control+s");
  await ui.see(".notification-list-item", "2 notes cite `mixGlaze`, which is now `blendGlaze`.");
  await ui.see(STATUS, /Memory\s+1\s+1/);
  await ui.photograph("code-renamed");
  assert.match(session.read(NOTE), /mixGlaze/);
  await ui.press("Update the notes");
  await ui.previewShows("blendGlaze");
  await ui.photograph("code-preview");
  await ui.apply("Follow mixGlaze to blendGlaze");
  assert.match(session.read(NOTE) + session.read("CLAUDE.md"), /`blendGlaze` first[^]*skip `blendGlaze`/);
});

step("so does a move, and a stale preview names its file and is made again", async () => {
  await renameInTree(CODE, "coat.js");
  await ui.see(".notification-list-item", "1 note cites `src/glaze.js`, which is now `src/coat.js`.");
  await ui.press("Update the notes");
  await ui.belowPreview("#apply:focus");
  session.write(NOTE, `${session.read(NOTE)}An agent's line.\n`);
  await ui.page.keyboard.press("Enter");
  await ui.see(".monaco-dialog-box", "glaze.md changed after the preview");
  await ui.press("Preview it again");
  await ui.apply("Follow src/glaze.js");
  assert.match(session.read(NOTE), /`src\/coat\.js`\.\nAn agent's line/);
});

step("a note's rename in the file tree reaches the index on disk", async () => {
  await renameInTree("memory/kiln.md", "oven.md");
  // VS Code asks before an extension edits files for a move.
  await ui.press("OK");
  await until("the row", () => session.read(INDEX).includes("(oven.md)"));
});

step("Enter in Recall waits for the hits of what was typed last", async () => {
  await ui.open(INDEX);
  await ui.command("memls: Recall");
  await ui.type("What are you", "blendGlaze first");
  await ui.see(".quick-input-list-row", "glaze.md");
  await ui.type("What are you", "cools overnight");
  await ui.page.keyboard.press("Enter");
  await ui.see('.monaco-editor.focused[data-uri$="memory/oven.md"]');
});

step("one setting takes the lenses away", async () => {
  await ui.open("src/coat.js");
  await ui.see(LENS, "2 notes");
  session.write(".vscode/settings.json", '{"memls.sourceFiles": false}');
  await ui.gone(LENS);
});
