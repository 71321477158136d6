/**
 * A Plan's notes and buttons, below its diff. A picker would cover the diff and cut each note to one line, a dialog
 * would stop the diff from scrolling, and a notification would time out.
 */

import { commands, ViewColumn, window } from "vscode";
import type { Offer, Plan } from "../protocol";
import { confirm } from "../ui/notify";
import { html, page, SCRIPTS_ONLY } from "../ui/page";
import { counted } from "../ui/text";

/** To apply the Plan, to do something else instead, or to discard it. */
export type Decision = "apply" | Offer | undefined;

const STYLE = `
  body { padding: 10px 16px; line-height: 1.5; }
  header { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; }
  strong { margin-right: auto; overflow-wrap: anywhere; }
  ul { margin: 8px 0; padding-left: 18px; }
  button { font: inherit; padding: 3px 14px; cursor: pointer; border-radius: 3px;
    border: 1px solid var(--vscode-button-border, transparent);
    color: var(--vscode-button-secondaryForeground); background: var(--vscode-button-secondaryBackground); }
  button:focus { outline: 1px solid var(--vscode-focusBorder); outline-offset: 2px; }
  nav button { margin: 0 6px 6px 0; border-color: var(--vscode-panel-border); }
  #apply { color: var(--vscode-button-foreground); background: var(--vscode-button-background); }`;

const SCRIPT = `
  const editor = acquireVsCodeApi(), apply = document.getElementById("apply");
  addEventListener("click", ({ target }) => target.matches("button") && editor.postMessage(target.id));
  addEventListener("keydown", ({ key }) => key === "Escape" && editor.postMessage("discard"));
  addEventListener("focus", () => document.activeElement.matches("button") || apply.focus());
  apply.focus();`;

export async function decideBelow(plan: Plan, diffTitle: string): Promise<Decision> {
  await commands.executeCommand("workbench.action.newGroupBelow");
  const panel = window.createWebviewPanel("memls.decision", "Apply?", ViewColumn.Active, SCRIPTS_ONLY);
  panel.webview.html = page(STYLE, SCRIPT, body(plan));
  const isDiff = ({ label }: { label: string }) => label.startsWith(diffTitle);
  const closing = window.tabGroups.onDidChangeTabs(({ closed }) => {
    if (closed.some(isDiff)) panel.dispose();
  });
  const pressing = new Promise<string>((resolve) => {
    panel.webview.onDidReceiveMessage(resolve);
    panel.onDidDispose(() => {
      resolve("discard");
    });
  });
  // The group starts with half of the height, and the diff needs more.
  for (let step = 0; step < 2; step++) await commands.executeCommand("workbench.action.decreaseViewHeight");
  const pressed = await pressing;
  closing.dispose();
  panel.dispose();
  if (pressed !== "apply") return plan.offers[Number(pressed)];
  return plan.reversible || (await confirm(`${plan.title}?`, ["This cannot be undone."], "Apply")) ? "apply" : undefined;
}

function body({ title, files, notes, offers }: Plan) {
  return html`<header>
      <strong>${title} (${counted(files.length, "file")})</strong>
      <button id="apply">Apply</button><button id="discard">Discard</button>
    </header>
    <ul>${notes.map((note) => html`<li>${note}</li>`)}</ul>
    <nav>${offers.map((offer, number) => html`<button id="${number}">${offer.title}</button>`)}</nav>`;
}
