/** What the server last said about the stores. Every view draws from this. */

import { setTimeout } from "node:timers/promises";
import { commands, EventEmitter, workspace } from "vscode";
import type { Entry, Store } from "../protocol";
import type { Server } from "../server/server";
import { coalesced } from "../coalesced";
import { log } from "../ui/notify";
import { messageOf } from "../ui/text";

const MANY_ENTRIES = 1000;
const PAUSE_MILLISECONDS = 3000;
const URGENCY = ["quarantined", "flagged", "unverified"];

export interface Listing {
  store: Store;
  entries: Entry[];
}

export interface Health {
  files: number;
  errors: number;
  warnings: number;
}

export class Memory {
  listings: Listing[] = [];
  instructions: Health | undefined;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private drawn = "";
  private typedAt = 0;

  constructor(private readonly server: Server) {
    server.onDidChange(() => void this.refresh());
    workspace.onDidChangeTextDocument(({ document }) => {
      if (document.isDirty) this.typedAt = Date.now();
    });
  }

  get queue(): Entry[] {
    const entries = this.listings.flatMap((listing) => listing.entries);
    // Sources first: an article cannot be verified before they are.
    entries.sort((one, other) => Number(other.role === "source") - Number(one.role === "source"));
    return URGENCY.flatMap((state) => entries.filter((entry) => entry.review === state));
  }

  readonly refresh = coalesced(async () => {
    await this.pauseInTyping();
    const { phase, isRunning } = this.server;
    try {
      // The rows stay while the server restarts.
      if (phase !== "starting") {
        this.instructions = isRunning ? await this.server.request<Health>("instruction-health") : undefined;
        this.listings = isRunning ? await this.load() : [];
      }
      const state = JSON.stringify([phase, this.listings, this.instructions]);
      // Redrawing a tree drops the row on which the user may just be clicking.
      if (state !== this.drawn) this.changed.fire();
      this.drawn = state;
      await commands.executeCommand("setContext", "memls.listed", isRunning);
    } catch (error) {
      log.warn(`The views were not refreshed: ${messageOf(error)}`);
    }
  });

  /** Listing a large store keeps the server from answering keystrokes. */
  private async pauseInTyping(): Promise<void> {
    if (this.listings.reduce((sum, { entries }) => sum + entries.length, 0) < MANY_ENTRIES) return;
    while (Date.now() - this.typedAt < PAUSE_MILLISECONDS) await setTimeout(PAUSE_MILLISECONDS / 4);
  }

  private async load(): Promise<Listing[]> {
    const list = async (store: Store) => ({
      store,
      entries: await this.server.request<Entry[]>("entries", { store: store.root }),
    });
    return Promise.all((await this.server.request<Store[]>("stores")).map(list));
  }
}
