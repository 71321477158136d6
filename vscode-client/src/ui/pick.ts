/** Pickers and input boxes. Escape throws a cancellation, which ends the command quietly. */

import { CancellationError, type InputBoxOptions, type QuickPickItem, window } from "vscode";
import type { Entry, Store } from "../protocol";
import { entryIcon } from "../views/icons";
import { isSame, isWithin, shortPath } from "./files";
import { Obstacle } from "./notify";
import { counted, dotted, plain } from "./text";

export interface Heading {
  title: string;
  prompt: string;
}

export function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new CancellationError();
  return answer;
}

export async function pick<T extends QuickPickItem>({ title, prompt }: Heading, items: T[]): Promise<T> {
  const options = { title, placeHolder: prompt, ignoreFocusOut: true, matchOnDescription: true };
  return answered(await window.showQuickPick(items, options));
}

export async function input(options: InputBoxOptions): Promise<string> {
  return answered(await window.showInputBox({ ignoreFocusOut: true, ...options })).trim();
}

export async function pickStore(heading: Heading, stores: Store[]): Promise<Store> {
  return (await pick(heading, storeItems(stores))).store;
}

export function storeItems(stores: Store[]): (QuickPickItem & { store: Store })[] {
  if (!stores.length)
    throw new Obstacle('There is no store here that this applies to. "memls: Create Store" makes one.');
  return activeFirst(stores, (file, store) => isWithin(file, store.root)).map((store) => ({
    label: plain(store.name),
    description: dotted(store.layout, store.tier, counted(store.entries, "entry", "entries"), shortPath(store.root)),
    store,
  }));
}

export async function pickEntry(heading: Heading, entries: Entry[]): Promise<Entry> {
  if (!entries.length) throw new Obstacle("There is no entry here that this applies to.");
  const items = activeFirst(entries, (file, entry) => isSame(file, entry.path)).map((entry) => ({
    label: plain(entry.title),
    description: dotted(shortPath(entry.path), entry.retired ?? entry.trust),
    detail: dotted(entry.summary),
    iconPath: entryIcon(entry),
    entry,
  }));
  return (await pick(heading, items)).entry;
}

/** Resolves to "" for the default. With `orNew`, what the user types is offered too. */
export function pickValue({ title, prompt }: Heading, values: string[], orNew: boolean): Promise<string> {
  const picker = window.createQuickPick<QuickPickItem & { value: string }>();
  const known = [
    { label: "Default", description: "let memls choose", value: "" },
    ...values.map((value) => ({ label: plain(value), value })),
  ];
  Object.assign(picker, { title, placeholder: prompt, ignoreFocusOut: true, items: known });
  picker.onDidChangeValue((typed) => {
    const value = typed.trim();
    const isNew = orNew && value && !values.includes(value);
    picker.items = isNew ? [...known, { label: plain(value), description: "new", value }] : known;
  });
  return new Promise((resolve, reject) => {
    picker.onDidAccept(() => {
      if (!picker.selectedItems[0]) return;
      resolve(picker.selectedItems[0].value);
      picker.hide();
    });
    picker.onDidHide(() => {
      reject(new CancellationError());
      picker.dispose();
    });
    picker.show();
  });
}

function activeFirst<T>(all: T[], holds: (file: string, one: T) => boolean): T[] {
  const file = window.activeTextEditor?.document.fileName;
  const isActive = (one: T) => file !== undefined && holds(file, one);
  return [...all.filter(isActive), ...all.filter((one) => !isActive(one))];
}
