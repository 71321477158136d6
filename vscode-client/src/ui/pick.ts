/** Pickers and input boxes. Escape throws a cancellation, which ends the command quietly. */

import { CancellationError, type InputBoxOptions, type QuickPickItem, window } from "vscode";
import type { Arguments, Choice, Question, Store } from "../protocol";
import { isWithin, shortPath } from "./files";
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
    label: plain(store.label),
    description: dotted(store.layout, store.tier, counted(store.entries, "entry", "entries"), shortPath(store.root)),
    store,
  }));
}

/** Resolves to what the choice sets. */
export function pickChoice(title: string, { key, prompt, choices = [], takes_other }: Question): Promise<Arguments> {
  const picker = window.createQuickPick<Choice>();
  const known = choices.map(({ label, description, detail, sets }) => ({
    label: plain(label),
    description: plain(description),
    detail: plain(detail),
    sets,
  }));
  Object.assign(picker, { title, placeholder: prompt, ignoreFocusOut: true, matchOnDescription: true, items: known });
  picker.onDidChangeValue((typed) => {
    if (!takes_other) return;
    const value = typed.trim();
    const other = { label: plain(value), description: "new", detail: "", sets: { [key]: value } };
    picker.items = value && !known.some(({ label }) => label === value) ? [...known, other] : known;
  });
  return new Promise((resolve, reject) => {
    picker.onDidAccept(() => {
      if (!picker.selectedItems[0]) return;
      resolve(picker.selectedItems[0].sets);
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
