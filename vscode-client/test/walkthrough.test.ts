/** The walkthrough, from a project that has no memory. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { Session, which } from "./session";
import { PATIENCE, Workbench } from "./workbench";

void test("the walkthrough opens the demo, and ticks each step as it is done", async (context) => {
  const session = new Session();
  context.after(() => session.close());
  session.write("README.md", "# No memory yet\n");
  const first = await session.open([path.dirname(which("memls"))]);
  const button = (ui: Workbench, label: string) => ui.find(".getting-started-step .monaco-button", label).click();
  let popup!: Page;

  await first.step("demo", async () => {
    await first.command("memls: Get Started");
    await first.see(".getting-started-step", "Open the demo");
    await first.photograph("walkthrough-start");
    await button(first, "Open the Demo");
    await first.see(".quick-input-list-row", "demo");
    const create = first.find(".quick-input-action .monaco-button", "Create Here");
    [popup] = await Promise.all([first.page.waitForEvent("popup"), create.click()]);
    await first.page.bringToFront();
  });
  popup.setDefaultTimeout(PATIENCE);
  const ui = new Workbench(popup);
  await ui.page.bringToFront();
  const stepRow = (id: string) => `.getting-started-step[data-step-id$="#${id}"]`;
  const isTicked = (id: string) => ui.see(`${stepRow(id)} .codicon.complete`);

  await ui.step("steps", async () => {
    await isTicked("demo");
    assert.equal(await ui.find(".getting-started-step .codicon.complete").count(), 1);
    await button(ui, "Open deploy.md");
    await ui.see(".squiggly-error");
    await ui.photograph("walkthrough-link");
    await ui.goTo(7, 55);
    await ui.codeAction(/database\.md/);
    await isTicked("link");

    await ui.find(stepRow("supersede")).click();
    await button(ui, "Supersede queue.md");
    await ui.see('.quick-input-box input[placeholder^="What replaces it?"]');
    await ui.photograph("walkthrough-supersede");
    await ui.page.keyboard.press("Escape");
    // The prompts have a test of their own.
    session.memls("supersede", "memls-demo/memory/queue.md", "--title", "Jobs run on Postgres", "--yes");
    await isTicked("supersede");

    await ui.find(stepRow("audit")).click();
    await button(ui, "Start Audit");
    await ui.frameWith("#evidence:focus");
    await ui.photograph("walkthrough-audit");
    await ui.page.keyboard.press("q");
    await isTicked("audit");
  });
});
