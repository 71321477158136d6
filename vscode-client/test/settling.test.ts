/** The audit, by keyboard alone in a laptop's window, and a note's history, checked against the disk. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { after, before, test } from "node:test";
import type { Frame } from "playwright-core";
import { Session, which } from "./session";
import { until, type Workbench } from "./workbench";

const HISTORY = '[id="workbench.view.extension.memls"] .pane:has(h3:text-is("History")) .monaco-list-row';
const HOSTILE = '<img src=x onerror="document.body.remove()">';
const COPIED = "Stoneware costs nine a bag until the wombat fair in spring.";

const session = new Session();
let ui: Workbench;
let audit: Frame;

function write(name: string, text: string): string {
  return session.write(`memory/${name}.md`, `---\nname: ${name}\n---\n\n${text}\n`);
}

function commit(): void {
  const git = (...words: string[]) => execFileSync("git", words, { cwd: session.project, stdio: "pipe" });
  git("init");
  git("add", "--all");
  git("-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "--message", "Tend the kiln");
}

/** A model-written conversation, in which Claude Code fetches a page and saves a line of it. */
function saveFromOutside(): void {
  const url = "https://supplier.example/terms";
  const rows = [
    { role: "assistant", content: [{ type: "tool_use", id: "1", name: "WebFetch", input: { url } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: COPIED }] },
  ].map((message) => `${JSON.stringify({ type: message.role, message })}\n`);
  const transcript_path = session.write("../.claude/projects/demo/one.jsonl", rows.join(""));
  const tool_input = { file_path: `${session.project}/memory/clay.md`, content: `---\nname: clay\n---\n\n${COPIED}\n` };
  const call = { session_id: "one", cwd: session.project, transcript_path, tool_name: "Write", tool_input };
  session.hook({ ...call, hook_event_name: "PreToolUse" });
  write("clay", COPIED);
  session.hook({ ...call, hook_event_name: "PostToolUse" });
}

async function shows(selector: string, hasText: string): Promise<void> {
  await audit.locator(selector, { hasText }).first().waitFor();
}

async function press(key: string, title: string): Promise<void> {
  await shows(`button[data-key="${key}"]`, title);
  await ui.page.keyboard.press(key);
}

async function goTo(name: string): Promise<void> {
  await until(name, async () => {
    if ((await audit.locator("#evidence").innerText()).includes(name)) return true;
    const place = await audit.locator("header small").innerText();
    await press("n", "Next");
    await until("the next item", async () => (await audit.locator("header small").innerText()) !== place);
    return false;
  });
}

/** Each file's name and each marked word is the topmost thing at its place, in the page and in the window. */
async function assertEvidenceIsUncovered(): Promise<void> {
  const parts = await audit.locator("#evidence mark, #evidence button").all();
  assert.ok(parts.length >= 4);
  const covered = `[...document.querySelectorAll("#evidence mark, #evidence button")].filter((part) =>
    [...part.getClientRects()].some(({ left, top, right, bottom }) =>
      [[left + 2, top + 3], [right - 2, bottom - 3]].some((at) => !part.contains(document.elementFromPoint(...at)))
    )).map((part) => part.textContent)`;
  assert.deepEqual(await audit.evaluate(covered), []);
  for (const part of parts) {
    const { x = -1, y = -1, height = 0 } = (await part.boundingBox()) ?? {};
    assert.equal(await ui.page.evaluate(`document.elementFromPoint(${x + 2}, ${y + height - 3})?.tagName`), "IFRAME");
  }
}

before(async () => {
  session.write("memory/MEMORY.md", "- [Kiln](kiln.md)\n- [Oven](oven.md)\n");
  write("kiln", `The big kiln holds 12 shelves.\n${HOSTILE}`);
  write("oven", "The big kiln holds 14 shelves.");
  write("fire", "Load [it](kiln.md) slowly, and keep `MAX_HEAT = 900`.");
  session.write("heat.py", "MAX_HEAT = 900\n");
  commit();
  session.write("heat.py", "MAX_HEAT = 1200\n");
  write("oven", "The big kiln holds 14 shelves.\n\nIt stands in the yard.");
  commit();
  saveFromOutside();
  ui = await session.open([path.dirname(which("memls"))]);
  await ui.page.setViewportSize({ width: 1366, height: 768 });
  await ui.see('[id$="memls.health"]', /Memory\s+\d/);
});
after(() => session.close());

void test("a line's origin is on its hover", () =>
  ui.step("origin", async () => {
    await ui.open("memory/clay.md");
    await ui.goTo(5, 8);
    await ui.command("Show or Focus Hover");
    await ui.see(".monaco-hover", "https://supplier.example/terms");
  }));

void test("the audit keeps its evidence in sight, and confirms and undoes verdicts", () =>
  ui.step("audit", async () => {
    await ui.command("memls: Audit");
    audit = await ui.frameWith("#evidence:focus");
    await goTo("oven.md");
    assert.deepEqual(await audit.locator("mark.key").allInnerTexts(), ["12", "14"]);
    await shows(".line", HOSTILE);
    await assertEvidenceIsUncovered();
    await ui.photograph("audit-conflict");
    assert.equal(await audit.locator('button:focus, [data-key="Enter"]').count(), 0);

    await press("b", "Both stand");
    await press("Enter", "Confirm");
    await shows("#news", "Done: Let kiln.md and oven.md stand.");
    assert.match(session.read("memory/.memls-audit.jsonl"), /kiln/);
    await press("u", "Undo");
    await shows("#evidence", "oven.md");
    assert.equal(session.read("memory/.memls-audit.jsonl"), "");

    await press("a", "Archive kiln.md");
    await press("1", "Leave the links as they are");
    await press("1", "Mark the links as archived");
    await shows("#question", "Leave the links as they are");
    await assertEvidenceIsUncovered();
    await ui.photograph("audit-question");
    assert.doesNotMatch(session.read("memory/kiln.md"), /archived/);
    await press("Enter", "Confirm");
    await shows("button", "Undo");
    assert.match(session.read("memory/fire.md"), /\(kiln\.md\) \(archived\)/);

    await goTo("heat.py");
    await shows(".now", "MAX_HEAT = 1200");
    await assertEvidenceIsUncovered();
    await ui.photograph("audit-drift");

    await goTo("clay.md");
    await press("v", "Vouch");
    await press("Enter", "Confirm");
    await shows("header small", "1 of 1");
    await press("q", "Close");
    await ui.gone(".tab", "Audit");
  }));

void test("a note's history shows a change as a diff, and restores the text before it", () =>
  ui.step("history", async () => {
    await ui.open("memory/oven.md");
    await ui.goTo(7);
    await ui.command("memls: Show the Change That Wrote This Line");
    await ui.see(".monaco-diff-editor .editor.modified", "It stands in the yard.");
    await ui.see(HISTORY, "Ada");
    await ui.photograph("history");
    await ui.find('.editor-actions [aria-label^="Restore"]').click();
    await ui.apply("Restore oven.md");
    assert.doesNotMatch(session.read("memory/oven.md"), /yard/);

    await ui.command("memls: Show History of This Note");
    await ui.see(".monaco-list:focus", "Ada");
    await ui.page.keyboard.press("End");
    await ui.page.keyboard.press("Enter");
    await ui.see(".tab.active", /oven\.md \(.*Ada\)/);

    await ui.command("memls: Show Recent Changes");
    await ui.find(HISTORY, "clay.md").last().click();
    await ui.see(".monaco-diff-editor .editor.modified", "wombat");
    await ui.photograph("recent-changes");
  }));
