/** What a user does in VS Code. Every wait is for a condition. */

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import type { Frame, Locator, Page } from "playwright-core";

export const PATIENCE = 90_000;

const WATCH_FOR_ERRORS = `new MutationObserver(() => {
  for (const icon of document.querySelectorAll(".notification-list-item .codicon-error")) {
    recordError(icon.closest(".notification-list-item").querySelector(".notification-list-item-message").textContent);
  }
}).observe(document, { childList: true, subtree: true });`;

export async function until<T>(what: string, check: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const end = Date.now() + PATIENCE; Date.now() < end;) {
    const result = await check();
    if (result) return result;
    await setTimeout(100);
  }
  throw new Error(`Timed out waiting for ${what}`);
}

function appears(locator: Locator, timeout = 5000): Promise<boolean> {
  return locator
    .first()
    .waitFor({ timeout })
    .then(
      () => true,
      () => false,
    );
}

export class Workbench {
  /** Every error notification, even one that has since gone. */
  readonly errors = new Set<string>();

  constructor(readonly page: Page) {}

  async load(url: string): Promise<void> {
    await this.page.exposeFunction("recordError", (text: string) => this.errors.add(text));
    await this.page.addInitScript(WATCH_FOR_ERRORS);
    await this.page.goto(url);
    await this.see(".explorer-folders-view .monaco-list-row");
  }

  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true });
  }

  async see(selector: string, text?: string | RegExp): Promise<void> {
    await this.find(selector, text).first().waitFor();
  }

  async gone(selector: string, text?: string | RegExp): Promise<void> {
    await until(`${selector} to go`, async () => !(await this.find(selector, text).count()));
  }

  async command(title: string): Promise<void> {
    await this.quickAccess(`>${title}`, title);
  }

  async open(file: string): Promise<void> {
    const name = file.split("/").at(-1) ?? file;
    await this.quickAccess(file, name);
    await this.see(`.editor-group-container.active .monaco-editor.focused[data-uri$="${file}"]`);
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.quickAccess(`:${line}:${column}`, `line ${line}`);
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  /** Chooses a row of the picker whose placeholder starts with `prompt`. */
  async choose(prompt: string, label: string): Promise<void> {
    await this.see(`.quick-input-box input[placeholder^="${prompt}"]`);
    await this.row(label).click();
  }

  async answer(prompt: string, text: string): Promise<void> {
    await this.see(".quick-input-message", prompt);
    await this.find(".quick-input-box input").fill(text);
    await this.find(".quick-input-box input").press("Enter");
  }

  /** Types in the picker whose placeholder starts with `prompt`. */
  async type(prompt: string, text: string): Promise<void> {
    await this.find(`.quick-input-box input[placeholder^="${prompt}"]`).fill(text);
  }

  async codeAction(title: string | RegExp, photo?: string): Promise<void> {
    const row = this.find(".action-widget .monaco-list-row", title).first();
    await until(`the code action ${String(title)}`, async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      return appears(row);
    });
    // The menu's backdrop intercepts clicks.
    await until("its row to be focused", async () => {
      if ((await row.getAttribute("class"))?.includes("focused")) return true;
      await this.page.keyboard.press("ArrowDown");
      return false;
    });
    if (photo) await this.photograph(photo);
    await this.page.keyboard.press("Enter");
  }

  async previewShows(text: string): Promise<void> {
    await this.see(".multiDiffEditor", text);
  }

  /** An element among the notes and buttons below a preview. */
  async belowPreview(selector: string, hasText?: string | RegExp): Promise<Locator> {
    return until(`${selector} ${String(hasText ?? "")} below the preview`, async () => {
      for (const frame of this.page.frames()) {
        const found = frame.locator("body:has(#apply)").locator(selector, { hasText }).first();
        if (await found.count().catch(() => 0)) return found;
      }
      return undefined;
    });
  }

  /** The webview that has such an element. */
  async frameWith(selector: string): Promise<Frame> {
    return until(`a page with ${selector}`, async () => {
      for (const frame of this.page.frames()) if (await frame.locator(selector).count().catch(() => 0)) return frame;
      return undefined;
    });
  }

  async discard(): Promise<void> {
    await this.belowPreview("#apply:focus");
    await this.page.keyboard.press("Escape");
    await this.gone(".tab", "Preview:");
  }

  async apply(title: string): Promise<void> {
    await this.belowPreview("strong", title);
    await this.see(".multiDiffEditor .view-line");
    // By key, which fails if the diff takes the focus from the button.
    await this.belowPreview("#apply:focus");
    await this.page.keyboard.press("Enter");
    await this.see(".notification-list-item", `Done: ${title}`);
    await this.gone(".tab", "Preview:");
  }

  async press(label: string): Promise<void> {
    await this.find(".monaco-dialog-box .monaco-button, .notification-list-item .monaco-button", label).click();
  }

  async photograph(name: string): Promise<void> {
    const folder = process.env.MEMLS_SCREENSHOTS;
    if (!folder) return;
    // Lets colours and lenses arrive. Nothing is asserted on a picture.
    await setTimeout(1200);
    await this.page.screenshot({ path: `${folder}/${name}-${process.env.MEMLS_THEME ?? "light"}.png` });
  }

  /** Runs one test, and leaves a clean window for the next. */
  async step(name: string, body: () => Promise<void>): Promise<void> {
    try {
      await body();
      assert.deepEqual([...this.errors], [], "error notifications");
    } catch (error) {
      await this.photograph(`failed-${name.replace(/\W+/g, "-")}`);
      const shown = await this.find(".notification-list-item, .quick-input-widget, .monaco-dialog-box").allInnerTexts();
      throw new Error(`On screen: ${JSON.stringify([...shown, ...this.errors])}`, { cause: error });
    } finally {
      this.errors.clear();
      await this.page.keyboard.press("Escape");
      await this.command("Notifications: Clear All Notifications");
    }
  }

  private row(label: string): Locator {
    return this.find(".quick-input-list-row:first-child .label-name", label).first();
  }

  /** Tries again, as a list is not refreshed when an extension's commands arrive, and an editor can take the focus. */
  private async quickAccess(typed: string, label: string): Promise<void> {
    const input = this.find(".quick-input-box input");
    const quickly = { timeout: 5000 };
    await until(`"${label}" in the palette`, async () => {
      try {
        await this.page.keyboard.press("F1");
        await input.fill(typed, quickly);
        await this.row(label).waitFor(quickly);
      } catch {
        await this.page.keyboard.press("Escape");
        return false;
      }
      return this.row(label)
        .click(quickly)
        .then(
          () => true,
          () => false,
        );
    });
  }
}
