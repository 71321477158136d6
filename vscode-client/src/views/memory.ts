/** What the server last said about the stores. Every view draws from this. */

import { EventEmitter } from "vscode";
import type { Entry, Store } from "../protocol";
import type { Server } from "../server/server";
import { log } from "../ui/notify";
import { messageOf } from "../ui/text";

const SETTLE_MILLISECONDS = 250;
const URGENCY = ["quarantined", "flagged", "unverified"];

export interface Listing {
  store: Store;
  entries: Entry[];
}

export class Memory {
  listings: Listing[] = [];
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private drawn = "";
  private isStale = false;
  private isLoading = false;

  constructor(private readonly server: Server) {
    server.onDidChange(() => void this.refresh());
  }

  get queue(): Entry[] {
    const entries = this.listings.flatMap((listing) => listing.entries);
    // Sources first: an article cannot be verified before they are.
    entries.sort((one, other) => Number(other.role === "source") - Number(one.role === "source"));
    return URGENCY.flatMap((state) => entries.filter((entry) => entry.review === state));
  }

  /** One load at a time, and one more if anything changed meanwhile. */
  async refresh(): Promise<void> {
    this.isStale = true;
    if (this.isLoading) return;
    this.isLoading = true;
    while (this.isStale) {
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MILLISECONDS));
      this.isStale = false;
      try {
        this.listings = this.server.isRunning ? await this.load() : [];
        const state = JSON.stringify([this.server.isRunning, this.listings]);
        // Redrawing a tree drops the row on which the user may just be clicking.
        if (state !== this.drawn) this.changed.fire();
        this.drawn = state;
      } catch (error) {
        log.warn(`The views were not refreshed: ${messageOf(error)}`);
      }
    }
    this.isLoading = false;
  }

  private async load(): Promise<Listing[]> {
    const list = async (store: Store) => ({
      store,
      entries: await this.server.request<Entry[]>("entries", { store: store.root }),
    });
    return Promise.all((await this.server.request<Store[]>("stores")).map(list));
  }
}
