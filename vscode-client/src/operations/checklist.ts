/** Lets the user leave items out of a plan. */

import { window } from "vscode";
import type { Plan, PlanItem } from "../protocol";
import { answered } from "../ui/pick";
import { plain } from "../ui/text";

export async function narrow(title: string, planWithout: (skip: string[]) => Promise<Plan>): Promise<Plan> {
  const seen = new Set<string>();
  let plan = await planWithout([]);
  // Leaving one item out can bring up another, which the user should be asked about too.
  while (itemsOf(plan).some(({ id }) => !seen.has(id))) {
    const items = itemsOf(plan);
    for (const { id } of items) seen.add(id);
    const unticked = await untick(title, items);
    if (items.some((item) => item.skipped)) plan = await planWithout([]);
    const skip: string[] = [];
    // A kind at a time: skipping a merge can remove a later item, and the server refuses an id that it lacks.
    for (const kind of new Set(unticked.map((item) => item.kind))) {
      const offered = new Set(itemsOf(plan).map(({ id }) => id));
      skip.push(...unticked.filter((item) => item.kind === kind && offered.has(item.id)).map(({ id }) => id));
      plan = await planWithout(skip);
    }
  }
  return plan;
}

function itemsOf(plan: Plan): PlanItem[] {
  return plan.result?.items ?? [];
}

async function untick(title: string, items: PlanItem[]): Promise<PlanItem[]> {
  const rows = items.map((item) => ({
    label: plain(item.id.replace(`${item.kind}:`, "")),
    description: plain(item.kind),
    detail: plain(item.description),
    picked: !item.skipped,
    item,
  }));
  const options = { title, placeHolder: "Untick what should stay as it is", ignoreFocusOut: true, matchOnDetail: true };
  const ticked = answered(await window.showQuickPick(rows, { ...options, canPickMany: true }));
  const kept = new Set(ticked.map(({ item }) => item.id));
  return items.filter(({ id }) => !kept.has(id));
}
