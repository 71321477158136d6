/** Progress for a request that turns out to be slow. */

import { CancellationError, type CancellationToken, CancellationTokenSource, ProgressLocation, window } from "vscode";
import { plain } from "./text";

/** Quicker work would only make the notification flash. */
const QUIET_MILLISECONDS = 500;

export async function cancellable<T>(title: string, work: (token: CancellationToken) => Promise<T>): Promise<T> {
  const source = new CancellationTokenSource();
  const result = new Promise<T>((resolve, reject) => {
    source.token.onCancellationRequested(() => {
      reject(new CancellationError());
    });
    work(source.token).then(resolve, reject);
  });
  const timer = setTimeout(() => {
    const options = { location: ProgressLocation.Notification, title: plain(`memls: ${title}`), cancellable: true };
    void window.withProgress(options, (_, pressed) => {
      pressed.onCancellationRequested(() => {
        source.cancel();
      });
      return result.catch(() => undefined);
    });
  }, QUIET_MILLISECONDS);
  try {
    return await result;
  } finally {
    clearTimeout(timer);
    source.dispose();
  }
}
