/** A picker that searches the stores as the user types. */

import { type QuickPickItem, window } from "vscode";
import { activeFolder } from "../operations/interview";
import type { Arguments, Hit, Store } from "../protocol";
import type { Server } from "../server/server";
import { open, shortPath } from "../ui/files";
import { inform } from "../ui/notify";
import { pick, storeItems } from "../ui/pick";
import { counted, dotted, messageOf, plain } from "../ui/text";
import { entryIcon } from "./icons";

const PAUSE_MILLISECONDS = 150;
const LIMIT = 30;

type HitItem = QuickPickItem & { hit?: Hit };

export async function recall(server: Server, root: string | undefined): Promise<void> {
  const scope = root ? { store: root } : await chooseScope(server);
  const hit = await search((query) => server.request<Hit[]>("recall", { ...scope, query, limit: LIMIT }));
  if (hit) await open(hit.path, hit.line);
}

/** Offers the notes that cite a file of the code, or a name that it defines. */
export async function about(server: Server, file = window.activeTextEditor?.document.uri.fsPath): Promise<void> {
  if (!file) {
    void inform("Open a file first.");
    return;
  }
  const hits = await server.request<Hit[]>("recall", { ...activeFolder(), about: file, limit: LIMIT });
  if (!hits.length) {
    void inform(`No note cites ${shortPath(file)}.`);
    return;
  }
  const { hit } = await pick({ title: `Notes About ${plain(shortPath(file))}`, prompt: "Open which note?" }, itemsFor(hits));
  if (hit) await open(hit.path, hit.line);
}

async function chooseScope(server: Server): Promise<Arguments> {
  const all = { ...activeFolder(), all: true };
  const stores = storeItems(await server.request<Store[]>("stores", all));
  const scopes = stores.map((item) => ({ ...item, scope: { store: item.store.root } }));
  if (scopes.length === 1 && scopes[0]) return scopes[0].scope;
  const everywhere = { label: "All stores", description: "every store in reach", scope: all };
  return (await pick({ title: "Recall", prompt: "Search where?" }, [everywhere, ...scopes])).scope;
}

function search(find: (query: string) => Promise<Hit[]>): Promise<Hit | undefined> {
  const picker = window.createQuickPick<HitItem>();
  // `sortByLabel` is not in the typings. Without it, a title that holds the query outranks a better hit.
  Object.assign(picker, { title: "Recall", placeholder: "What are you looking for?", sortByLabel: false });
  picker.ignoreFocusOut = true;
  let timer: NodeJS.Timeout | undefined;
  let latest = 0;
  /** Whether Enter came while the list was still that of an earlier query. */
  let isAccepted = false;
  let chosen: Hit | undefined;

  function choose(item: HitItem | undefined): void {
    if ((chosen = item?.hit)) picker.hide();
  }

  async function show(query: string, turn: number): Promise<void> {
    const items = query ? await find(query).then(itemsFor, (error: unknown) => [notice(messageOf(error))]) : [];
    if (turn !== latest) return;
    picker.items = items;
    picker.busy = false;
    if (isAccepted) choose(items[0]);
    isAccepted = false;
  }

  picker.onDidChangeValue((typed) => {
    clearTimeout(timer);
    picker.busy = true;
    isAccepted = false;
    const turn = ++latest;
    timer = setTimeout(() => void show(typed.trim(), turn), PAUSE_MILLISECONDS);
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      if (picker.busy) isAccepted = true;
      else choose(picker.selectedItems[0]);
    });
    picker.onDidHide(() => {
      clearTimeout(timer);
      // Drops an answer that is still on its way.
      latest++;
      resolve(chosen);
      picker.dispose();
    });
    picker.show();
  });
}

function itemsFor(hits: Hit[]): HitItem[] {
  if (!hits.length) return [notice("Nothing found")];
  return hits.map((hit) => ({
    label: plain(hit.title),
    description: dotted(hit.trust, age(hit.age_days), `${shortPath(hit.path)}:${hit.line}`),
    detail: dotted(hit.warning, hit.outdated && `Outdated: ${hit.outdated.join("; ")}`, hit.excerpt),
    iconPath: entryIcon(hit),
    // VS Code would hide a hit whose title lacks the query.
    alwaysShow: true,
    hit,
  }));
}

function notice(text: string): HitItem {
  return { label: plain(text), alwaysShow: true };
}

function age(days: number | null): string | null {
  if (days === null) return null;
  return days > 0 ? `${counted(days, "day")} old` : "today";
}
