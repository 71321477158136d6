/** Draws the audit. A button's key is in the page, so the page's script knows nothing of verdicts. */

import * as path from "node:path";
import type { AuditItem, Excerpt, Plan } from "../protocol";
import { html, type Markup } from "../ui/page";

export interface Button {
  title: string;
  /** As `KeyboardEvent.key` has it. */
  key?: string;
  press: () => unknown;
}

export interface Scene {
  items: AuditItem[];
  position: number;
  /** What came of the last verdict. */
  news?: { text: string; isProblem: boolean };
  /** The verdict that waits for a yes. */
  plan?: Plan;
  /** Whether the items are being found anew, so that those shown may be settled already. */
  isBusy: boolean;
  verdicts: Button[];
  tools: Button[];
  undo?: Button;
  choose: (position: number) => unknown;
  open: (excerpt: Excerpt) => unknown;
}

export const SCRIPT = `
  const editor = acquireVsCodeApi(), find = (selector) => document.querySelector(selector);
  const press = (button) => button && editor.postMessage(button.dataset.press);
  const rest = () => (find("#evidence") ?? find("main"))?.focus();
  addEventListener("message", ({ data }) => {
    const tops = { nav: find("nav")?.scrollTop, "#evidence": find("#evidence")?.scrollTop };
    const before = find("main")?.dataset.item;
    document.body.innerHTML = data;
    if (find("main").dataset.item !== before) delete tops["#evidence"];
    for (const [selector, top] of Object.entries(tops)) find(selector)?.scrollTo(0, top);
    find("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    if (document.hasFocus()) rest();
  });
  addEventListener("focus", () => document.activeElement === document.body && rest());
  addEventListener("click", ({ target }) => press(target.closest("button")));
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.key === "Enter" && event.target.matches("button")) return;
    press([...document.querySelectorAll("button")].find((button) => button.dataset.key === event.key));
  });
  editor.postMessage("ready");`;

export class Drawing {
  /** By the name under which the page reports a press. A press on an earlier drawing finds nothing. */
  readonly presses = new Map<string, () => unknown>();
  readonly markup: Markup;

  constructor(
    private readonly scene: Scene,
    private readonly number: number,
  ) {
    const { items, position, news, undo, tools, isBusy } = scene;
    const item = isBusy ? undefined : items[position];
    this.markup = html`${items.length > 1 && this.list()}
      <main tabindex="-1" data-item="${item?.id}">
        <header class="buttons quiet">
          <small>${item && `${position + 1} of ${items.length} · ${item.kind}`}</small>${tools.map(this.button)}
        </header>
        ${news && html`<div id="news" role="status" class="buttons ${news.isProblem && "problem"}">
          <p>${withCode(news.text)}</p>${undo && this.button(undo)}</div>`}
        ${item ? this.item(item) : html`<h1>${isBusy ? "Looking again…" : "Nothing needs judgement."}</h1>`}
      </main>`;
  }

  private pressing(press: () => unknown): Markup {
    const name = `${this.number}.${this.presses.size}`;
    this.presses.set(name, press);
    return html`data-press="${name}"`;
  }

  private readonly button = ({ title, key, press }: Button): Markup =>
    html`<button ${this.pressing(press)} data-key="${key}" class="${key === "Enter" && "main"}"
      >${key && html`<kbd>${key.replace("Escape", "Esc")}</kbd>`}${title}</button>`;

  /** The keys n and p go through the list, so Tab passes over it. */
  private list(): Markup {
    const { items, position, choose } = this.scene;
    const rows = items.map(({ paths, kind }, at) => {
      const names = paths.map((file) => path.basename(file)).join(", ");
      return html`<button tabindex="-1" aria-current="${String(at === position)}" title="${names}"
        ${this.pressing(() => choose(at))}><span>${names}</span><small>${kind}</small></button>`;
    });
    return html`<nav aria-label="Items">${rows}</nav>`;
  }

  private item({ reason, excerpts }: AuditItem): Markup {
    const { plan, verdicts } = this.scene;
    const rows = excerpts.map((row) => html`<div class="row">${row.map((excerpt) => this.excerpt(excerpt))}</div>`);
    const evidence = html`<section id="evidence" tabindex="0" aria-label="Evidence">${rows}</section>`;
    const buttons = html`<div id="verdicts" class="buttons">${verdicts.map(this.button)}</div>`;
    return html`<h1>${withCode(reason)}</h1>${evidence}${plan ? question(plan, buttons) : buttons}`;
  }

  private excerpt(excerpt: Excerpt): Markup {
    const lines = excerpt.lines.map(({ label, runs }) => {
      const words = runs.map(({ text, mark }) => (mark ? html`<mark class="${mark}">${text}</mark>` : text));
      return html`<div class="line ${label}"><span class="label">${label}</span><span>${words}</span></div>`;
    });
    return html`<article>
      <button ${this.pressing(() => this.scene.open(excerpt))}>${excerpt.name}:${excerpt.line}</button>
      ${lines}${excerpt.remark && html`<p>${withCode(excerpt.remark)}</p>`}
    </article>`;
  }
}

function question({ title, notes, changes, reversible }: Plan, buttons: Markup): Markup {
  return html`<section id="question" role="alert">
    <h1>${withCode(title)}?${!reversible && " This cannot be undone."}</h1>${buttons}
    <div id="change" tabindex="0"><ul>${notes.map((note) => html`<li>${withCode(note)}</li>`)}</ul>${changes.map(changed)}</div>
  </section>`;
}

function changed(line: string): Markup {
  return html`<pre class="${line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "file"}">${line}</pre>`;
}

function withCode(text: string): (Markup | string)[] {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));
}
