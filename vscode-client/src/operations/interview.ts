/** Turns an operation's prompts into its arguments. */

import * as path from "node:path";
import { env, type TextEditor, Uri, window, workspace } from "vscode";
import type { Arguments, Entry, Store } from "../protocol";
import type { Server } from "../server/server";
import { isSame, isWithin, shortPath } from "../ui/files";
import { Obstacle } from "../ui/notify";
import { answered, input, pick, pickEntry, pickStore, pickValue } from "../ui/pick";
import type { Prompt } from "./types";

type Of<Kind> = Extract<Prompt, { kind: Kind }>;

export class Interview {
  /** The store that the answers so far have settled. */
  private store: Store | undefined;
  private readonly named: string[] = [];
  private readonly editor: TextEditor | undefined = window.activeTextEditor;

  constructor(
    private readonly server: Server,
    private readonly title: string,
    private readonly stores: Store[],
    readonly answers: Arguments,
  ) {}

  async ask(prompts: Prompt[]): Promise<void> {
    for (const prompt of prompts) {
      if (prompt.kind === "choice") {
        if (prompt.unless.some((key) => key in this.answers)) continue;
        const option = await pick(this.heading(prompt), prompt.options);
        Object.assign(this.answers, option.set);
        await this.ask(option.then ?? []);
        continue;
      }
      const answer = this.answers[prompt.key] ?? (await this.answer(prompt));
      if (!answer) continue;
      this.answers[prompt.key] = answer;
      if (prompt.kind === "entry" || prompt.kind === "store") this.settle(answer as string);
    }
  }

  private async answer(prompt: Exclude<Prompt, Of<"choice">>): Promise<string | string[] | undefined> {
    switch (prompt.kind) {
      case "entry":
        return this.entry(prompt);
      case "store": {
        const stores = this.stores.filter((store) => prompt.where?.(store) ?? true);
        if (stores.length === 1 || (!stores.length && prompt.orNone)) return stores[0]?.root;
        return (await pickStore(this.heading(prompt), stores)).root;
      }
      case "otherStore": {
        const all = await this.server.request<Store[]>("stores", { all: true });
        const others = all.filter((store) => store.root !== this.store?.root && prompt.where(store));
        return (await pickStore(this.heading(prompt), others)).root;
      }
      case "listed": {
        const values = this.store?.[prompt.from];
        return values?.length ? pickValue(this.heading(prompt), values, prompt.orNew ?? false) : undefined;
      }
      case "text":
        return this.text(prompt);
      case "path":
        return this.path(prompt);
      case "files": {
        const defaultUri = this.editor?.document.uri.scheme === "file" ? this.editor.document.uri : undefined;
        const options = { title: prompt.prompt, canSelectMany: true, defaultUri };
        return answered(await window.showOpenDialog(options)).map((uri) => uri.fsPath);
      }
      case "editor":
      case "clipboard":
        return this.pasted(prompt);
    }
  }

  private async entry(prompt: Of<"entry">): Promise<string> {
    const stores = this.store ? [this.store] : this.stores;
    const lists = await Promise.all(stores.map(({ root }) => this.server.request<Entry[]>("entries", { store: root })));
    const isFree = (entry: Entry) => !this.named.some((file) => isSame(file, entry.path));
    return (await pickEntry(this.heading(prompt), lists.flat().filter(prompt.where).filter(isFree))).path;
  }

  private async text(prompt: Of<"text">): Promise<string> {
    const selected = prompt.fromSelection ? this.selection().trim() : "";
    // An input box would join the lines.
    if (selected.includes("\n")) return selected;
    return input({
      title: this.title,
      prompt: prompt.optional ? `${prompt.prompt} (optional)` : prompt.prompt,
      value: selected || prompt.initial,
      validateInput(typed) {
        if (!typed.trim()) return prompt.optional ? undefined : "This cannot be empty.";
        return prompt.pattern?.test(typed.trim()) === false ? `${prompt.prompt} is not valid.` : undefined;
      },
    });
  }

  private async path(prompt: Of<"path">): Promise<string> {
    const file = pathOf(this.answers[prompt.of] as string);
    const root = this.store?.root ?? path.dirname(file);
    const value = path.relative(root, file);
    const validateInput = (typed: string) => (typed.trim() ? undefined : "This cannot be empty.");
    return path.join(root, await input({ ...this.heading(prompt), value, validateInput }));
  }

  private async pasted(prompt: Of<"editor" | "clipboard">): Promise<string> {
    const document = prompt.kind === "editor" ? this.editor?.document : undefined;
    const text = prompt.kind === "editor" ? this.selection() || document?.getText() : await env.clipboard.readText();
    if (!text?.trim()) throw new Obstacle(`There is no text in the ${prompt.kind}.`);
    if (prompt.origin) this.answers[prompt.origin] = document ? shortPath(document.fileName) : "clipboard";
    if (prompt.hasLinks && document?.uri.scheme === "file") this.answers.folder = path.dirname(document.fileName);
    return text;
  }

  private selection(): string {
    return this.editor?.document.getText(this.editor.selection) ?? "";
  }

  private settle(written: string): void {
    const file = pathOf(written);
    this.named.push(file);
    const around = this.stores.filter((store) => isWithin(file, store.root));
    this.store ??= around.sort((one, other) => other.root.length - one.root.length)[0];
  }

  private heading({ prompt }: { prompt: string }) {
    return { title: this.title, prompt };
  }
}

function pathOf(written: string): string {
  return written.startsWith("file:") ? Uri.parse(written).fsPath : written;
}

/** In a window with several folders, relative paths start from the one that is being worked in. */
export function activeFolder(): Arguments {
  const uri = window.activeTextEditor?.document.uri;
  const folder = uri && workspace.getWorkspaceFolder(uri);
  return folder ? { folder: folder.uri.fsPath } : {};
}
