/** The life of the one server process, and requests to it. */

import { CancellationError, type CancellationToken, commands, EventEmitter, type ExtensionContext } from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  type LanguageClient,
  State,
} from "vscode-languageclient/node";
import type { Arguments } from "../protocol";
import { log } from "../ui/notify";
import { messageOf } from "../ui/text";
import { type CommandHandler, createClient, settings } from "./client";
import { locateServer } from "./locate";

export class Server {
  private readonly changed = new EventEmitter<void>();
  /** The server started or stopped, or a store changed. */
  readonly onDidChange = this.changed.event;
  /** Whether a start was ever tried. */
  isWanted = false;
  private client: LanguageClient | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: ExtensionContext,
    private readonly onCommand: CommandHandler,
  ) {}

  get isRunning(): boolean {
    return this.client?.state === State.Running;
  }

  /** Throws a cancellation if there is no server to start: the user has been told why. */
  start(): Promise<LanguageClient> {
    this.isWanted = true;
    return this.inTurn(async () => {
      if (this.client && this.client.state !== State.Stopped && this.client.state !== State.StartFailed) {
        await this.client.start();
        return this.client;
      }
      await this.discard();
      const command = locateServer(this.context);
      if (!command) {
        // Shows the status bar item, which remains when the notification has timed out.
        this.changed.fire();
        throw new CancellationError();
      }
      log.info(`Starting ${command}`);
      const client = (this.client = createClient(command, this.onCommand));
      client.onNotification("memls/changed", () => {
        this.changed.fire();
      });
      client.onDidChangeState(({ newState }) => {
        void commands.executeCommand("setContext", "memls.running", newState === State.Running);
        this.changed.fire();
      });
      await client.start();
      return client;
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.discard());
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  async request<T>(name: string, given: Arguments = {}, token?: CancellationToken): Promise<T> {
    const client = await this.start();
    const parameters = { command: `memls.${name}`, arguments: [given] };
    return (await client.sendRequest(ExecuteCommandRequest.type, parameters, token)) as T;
  }

  async sendSettings(): Promise<void> {
    if (!this.isRunning) return;
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { memls: settings() } });
  }

  private async discard(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      log.warn(messageOf(error));
    });
  }

  /** Two clients at once would both register the server's commands, which is fatal to the second. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }
}
