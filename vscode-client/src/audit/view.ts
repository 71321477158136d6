/** One place to settle what needs judgement: read the evidence, give a verdict, confirm it, and perhaps undo it. */

import { CancellationError, Range, Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import { ResponseError } from "vscode-languageclient/node";
import { coalesced } from "../coalesced";
import { activeFolder } from "../operations/interview";
import type { Arguments, AuditItem, Excerpt, Offer, Plan, Refusal, Step } from "../protocol";
import type { Server } from "../server/server";
import { save } from "../ui/files";
import { page, SCRIPTS_ONLY } from "../ui/page";
import { cancellable } from "../ui/progress";
import { messageOf } from "../ui/text";
import { type Button, Drawing, type Scene, SCRIPT } from "./drawing";
import { STYLE } from "./style";

let shown: WebviewPanel | undefined;

export async function showAudit(server: Server): Promise<void> {
  if (shown) {
    shown.reveal();
    return;
  }
  const scope = activeFolder();
  const items = await cancellable("Audit", (token) => server.request<AuditItem[]>("audit", scope, token));
  const options = { ...SCRIPTS_ONLY, retainContextWhenHidden: true };
  const panel = (shown = window.createWebviewPanel("memls.audit", "Audit", ViewColumn.Active, options));
  panel.onDidDispose(() => (shown = undefined));
  new AuditView(server, panel, scope, items).follow();
}

class AuditView {
  private position = 0;
  private news: Scene["news"];
  private plan: Plan | undefined;
  /** The buttons that get past a refusal. */
  private remedies: Button[] = [];
  private readonly undos: { offer: Offer; item: string | undefined; news: Scene["news"] }[] = [];
  private drawing: Drawing | undefined;
  private drawn = 0;
  private isBusy = false;
  private isOutdated = false;
  private isClosed = false;

  constructor(
    private readonly server: Server,
    private readonly panel: WebviewPanel,
    private readonly scope: Arguments,
    private items: AuditItem[],
  ) {}

  follow(): void {
    const renew = coalesced(() => this.renewIfSeen());
    const watching = this.server.onDidChange(() => {
      this.isOutdated = true;
      void renew();
    });
    this.panel.onDidChangeViewState(renew);
    this.panel.onDidDispose(() => {
      this.isClosed = true;
      watching.dispose();
    });
    this.panel.webview.onDidReceiveMessage(async (name: unknown) => {
      if (name === "ready") this.draw();
      const press = this.drawing?.presses.get(String(name));
      if (press && !this.isBusy) await this.work(press).then(renew);
    });
    this.panel.webview.html = page(STYLE, SCRIPT);
  }

  private get item(): AuditItem | undefined {
    return this.items[this.position];
  }

  /** One thing at a time, so that a second key cannot fall on the next item before it is seen. */
  private async work(task: () => unknown): Promise<void> {
    this.isBusy = true;
    try {
      await task();
    } catch (error) {
      if (!(error instanceof CancellationError)) this.news = { text: messageOf(error), isProblem: true };
    } finally {
      this.isBusy = false;
      this.draw();
    }
  }

  /** The audit is slow in a large store, so it is not made again while the user types in a note. */
  private async renewIfSeen(): Promise<void> {
    if (this.isClosed || !this.isOutdated || !this.panel.active || !this.server.isRunning) return;
    if (this.isBusy || this.plan) return;
    const drawn = this.drawn;
    this.isOutdated = false;
    const items = await this.server.request<AuditItem[]>("audit", this.scope).catch(() => this.items);
    if (JSON.stringify(items) === JSON.stringify(this.items)) return;
    // The user has gone on meanwhile, and the list must not change under a verdict.
    if (!this.isAsDrawn(drawn)) {
      this.isOutdated = true;
      return;
    }
    this.take(items, this.item?.id);
    this.draw();
  }

  private isAsDrawn(drawn: number): boolean {
    return drawn === this.drawn && !this.isBusy;
  }

  private take(items: AuditItem[], wanted: string | undefined): void {
    const found = items.findIndex(({ id }) => id === wanted);
    this.items = items;
    this.position = found >= 0 ? found : Math.max(0, Math.min(this.position, items.length - 1));
  }

  private draw(): void {
    if (this.isClosed) return;
    const { items, position, news, plan } = this;
    const canUndo = this.undos.length > 0 && !plan && !this.isBusy;
    const verdicts = plan ? this.answers(plan) : [...this.remedies, ...(this.item?.actions ?? []).map(this.asking)];
    const scene: Scene = {
      items,
      position,
      news,
      plan,
      verdicts,
      isBusy: this.isBusy,
      tools: plan || this.isBusy ? [] : this.tools(),
      undo: canUndo ? { title: "Undo", key: "u", press: () => this.undo() } : undefined,
      choose: (at) => {
        this.choose(at);
      },
      open: (excerpt) => open(excerpt),
    };
    this.drawing = new Drawing(scene, ++this.drawn);
    void this.panel.webview.postMessage(this.drawing.markup.text);
  }

  private tools(): Button[] {
    const { items, position } = this;
    const first = this.item?.excerpts[0]?.[0];
    const step = (title: string, key: string, by: number) => ({
      title,
      key,
      press: () => {
        this.choose((position + by + items.length) % items.length);
      },
    });
    return [
      ...(items.length > 1 ? [step("Previous", "p", -1), step("Next", "n", 1)] : []),
      ...(first ? [{ title: "Edit", key: "e", press: () => open(first) }] : []),
      { title: "Close", key: "q", press: (): unknown => this.panel.dispose() },
    ];
  }

  private answers(plan: Plan): Button[] {
    return [
      { title: "Confirm", key: "Enter", press: () => this.confirm(plan) },
      { title: "Cancel", key: "Escape", press: () => (this.plan = undefined) },
      ...plan.offers.map((offer, at) => ({ title: offer.title, key: String(at + 1), press: () => this.askInstead(offer) })),
    ];
  }

  /** An offer holds answers, which the server turns into arguments. */
  private async askInstead(offer: Offer): Promise<void> {
    const { answers } = await this.server.request<Step>("prompt", { name: offer.command, answers: offer.arguments });
    await this.ask({ ...offer, arguments: answers });
  }

  private choose(position: number): void {
    Object.assign(this, { position, plan: undefined, remedies: [] });
  }

  private readonly asking = (offer: Offer & { key?: string }): Button => ({
    title: offer.title,
    key: offer.key,
    press: () => this.ask(offer),
  });

  private async ask(offer: Offer): Promise<void> {
    this.choose(this.position);
    try {
      const plan = await this.server.request<Plan>(offer.command, { ...this.scope, ...offer.arguments, dryRun: true });
      if (plan.files.length) this.plan = plan;
      else this.news = { text: ["Nothing to change.", ...plan.notes].join(" "), isProblem: true };
      if (this.plan && this.news?.isProblem) this.news = this.undos.at(-1)?.news;
    } catch (error) {
      const { unsaved = [] } = (error instanceof ResponseError ? (error.data ?? {}) : {}) as Refusal;
      const press = () => save(unsaved).then(() => this.ask(offer));
      if (unsaved.length) this.remedies = [{ title: "Save and Continue", key: "s", press }];
      throw error;
    }
  }

  private async confirm({ token, notes }: Plan): Promise<void> {
    this.plan = undefined;
    const done = await this.server.request<Plan>("apply", { token });
    const text = [`Done: ${done.title}.`, ...done.notes.filter((note) => !notes.includes(note))].join(" ");
    if (done.undo) this.undos.push({ offer: done.undo, item: this.item?.id, news: { text, isProblem: false } });
    if (done.files.some(({ path }) => this.items.some(({ paths }) => paths.includes(path))) || !this.items[1]) {
      await this.report(text, this.item?.id);
    } else {
      // The other items are as they were, so the user need not wait for the audit.
      this.news = { text, isProblem: false };
      this.take(this.items.toSpliced(this.position, 1), undefined);
      this.isOutdated = true;
    }
  }

  private async undo(): Promise<void> {
    const last = this.undos.at(-1);
    if (!last) return;
    const done = await this.server.request<Plan>(last.offer.command, { ...this.scope, ...last.offer.arguments });
    this.undos.pop();
    await this.report(`${done.title.replace(/^Undo:/, "Undone:")}.`, last.item);
  }

  /** The list is made anew, since one verdict can settle several items. */
  private async report(text: string, wanted: string | undefined): Promise<void> {
    this.news = { text, isProblem: false };
    this.draw();
    this.take(await this.server.request<AuditItem[]>("audit", this.scope), wanted);
    this.isOutdated = false;
  }
}

async function open({ path, line }: Excerpt): Promise<void> {
  const selection = new Range(line - 1, 0, line - 1, 0);
  await window.showTextDocument(Uri.file(path), { viewColumn: ViewColumn.Beside, selection });
}
