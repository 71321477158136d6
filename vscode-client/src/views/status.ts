import { StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Server } from "../server/server";
import { counted, dotted } from "../ui/text";
import type { Health, Listing, Memory } from "./memory";

export function showStatus(server: Server, memory: Memory): { dispose(): unknown }[] {
  const item = window.createStatusBarItem("memls.health", StatusBarAlignment.Left);
  item.name = "Memory Health";

  function draw(): void {
    const total = (key: "errors" | "warnings") =>
      memory.listings.reduce((sum, { store }) => sum + (store[key] ?? 0), memory.instructions?.[key] ?? 0);
    const counts = { error: total("errors"), warning: total("warnings"), unverified: memory.queue.length };
    const shown = Object.entries(counts).flatMap(([icon, count]) => (count ? [`$(${icon}) ${count}`] : []));
    const isCut = memory.listings.some(({ store }) => store.index?.first_line_past_limit);
    if (server.phase === "starting") {
      item.text = "$(loading~spin) Memory";
      item.tooltip = "The memls server is starting.";
      item.command = "memls.stores.focus";
    } else if (server.isRunning) {
      item.text = `$(database) Memory ${shown.join(" ") || "$(check)"}`;
      item.tooltip = [...memory.listings.map(health), ...instructionHealth(memory.instructions)].join("\n");
      // The tree has only stores, so it would not show what is wrong with an instruction file.
      const isInInstructions = memory.instructions && memory.instructions.errors + memory.instructions.warnings > 0;
      item.command = isInInstructions && !memory.listings.length ? "workbench.actions.view.problems" : "memls.stores.focus";
    } else {
      item.text = "$(debug-disconnect) Memory";
      item.tooltip = "The memls server is not running. Click to start it.";
      item.command = "memls.ui.restart";
    }
    item.accessibilityInformation = { label: `Memory: ${item.tooltip}` };
    item.backgroundColor = isCut ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    if (memory.listings.length || memory.instructions?.files || !server.isRunning) item.show();
    else item.hide();
  }

  return [item, memory.onDidChange(draw)];
}

function instructionHealth(health: Health | undefined): string[] {
  if (!health?.files) return [];
  const { files, errors, warnings } = health;
  return [dotted(counted(files, "instruction file"), counted(errors, "error"), counted(warnings, "warning"))];
}

function health({ store, entries }: Listing): string {
  return dotted(
    store.label,
    counted(store.entries, "entry", "entries"),
    counted(store.errors ?? 0, "error"),
    counted(store.warnings ?? 0, "warning"),
    `${entries.filter((entry) => entry.review).length} to review`,
    Boolean(store.index?.first_line_past_limit) && "the index is over its limit",
  );
}
