import { setTimeout } from "node:timers/promises";

const SETTLE_MILLISECONDS = 250;

/** Makes a burst of calls run `work` once. It runs one at a time, and once more if a call came meanwhile. */
export function coalesced(work: () => unknown): () => Promise<void> {
  let isStale = false;
  let isWorking = false;
  return async () => {
    isStale = true;
    if (isWorking) return;
    isWorking = true;
    try {
      while (isStale) {
        await setTimeout(SETTLE_MILLISECONDS);
        isStale = false;
        await work();
      }
    } finally {
      isWorking = false;
    }
  };
}
