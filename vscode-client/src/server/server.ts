/** The life of the one server process, and requests to it. */

import { CancellationError, type CancellationToken, commands, EventEmitter, type ExtensionContext } from "vscode";
import {
  DidChangeConfigurationNotification,
  ErrorCodes,
  ExecuteCommandRequest,
  type LanguageClient,
  ResponseError,
  State,
} from "vscode-languageclient/node";
import type { Arguments, Offer } from "../protocol";
import { save } from "../ui/files";
import { fail, log, Obstacle, reporting } from "../ui/notify";
import { messageOf } from "../ui/text";
import { type CommandHandler, createClient, settings } from "./client";
import { locateServer } from "./locate";

const MOST_CRASHES = 3;
const CRASH_MEMORY_MILLISECONDS = 3 * 60_000;
const CUT_OFF: number[] = [
  ErrorCodes.PendingResponseRejected,
  ErrorCodes.ConnectionInactive,
  ErrorCodes.MessageWriteError,
];

type Phase = "starting" | "running" | "stopped";

export class Server {
  private readonly changed = new EventEmitter<void>();
  /** The server started or stopped, or a store changed. */
  readonly onDidChange = this.changed.event;
  private readonly codeRenamed = new EventEmitter<{ message: string; offer: Offer }>();
  /** Code that notes cite was renamed or moved. */
  readonly onCodeRenamed = this.codeRenamed.event;
  /** Whether a start was ever tried. */
  isWanted = false;
  phase: Phase = "stopped";
  /** When the latest crashes were. */
  private crashes: number[] = [];
  private client: LanguageClient | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: ExtensionContext,
    private readonly onCommand: CommandHandler,
  ) {}

  get isRunning(): boolean {
    return this.client?.state === State.Running;
  }

  /** Throws a cancellation if no server starts: the user has been told why. */
  start(): Promise<LanguageClient> {
    this.isWanted = true;
    return this.inTurn(async () => {
      if (this.client && this.isRunning) return this.client;
      await this.discard();
      this.announce("starting");
      try {
        return await this.launch();
      } finally {
        this.announce(this.isRunning ? "running" : "stopped");
      }
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.discard());
  }

  async restart(): Promise<void> {
    this.crashes = [];
    await this.stop();
    await this.start();
  }

  async request<T>(name: string, given: Arguments = {}, token?: CancellationToken): Promise<T> {
    const client = await this.start();
    const parameters = { command: `memls.${name}`, arguments: [given] };
    try {
      return (await client.sendRequest(ExecuteCommandRequest.type, parameters, token)) as T;
    } catch (error) {
      const isCutOff = error instanceof ResponseError ? CUT_OFF.includes(error.code) : client.state !== State.Running;
      throw isCutOff ? new Obstacle("The memls server stopped before it finished. Try again.") : error;
    }
  }

  /** For what the user did not ask for. It starts no server, and a failure is only logged. */
  async ask<T>(method: string, parameters: Arguments): Promise<T | undefined> {
    try {
      return this.isRunning ? await this.client?.sendRequest<T>(method, parameters) : undefined;
    } catch (error) {
      log.warn(`${method}: ${messageOf(error)}`);
      return undefined;
    }
  }

  async sendSettings(): Promise<void> {
    if (!this.isRunning) return;
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { memls: settings() } });
  }

  private async launch(): Promise<LanguageClient> {
    const command = await locateServer(this.context);
    if (!command) throw new CancellationError();
    log.info(`Starting ${command}`);
    const client = createClient(command, this.onCommand);
    client.onNotification("memls/changed", () => {
      this.changed.fire();
    });
    client.onNotification("memls/save", ({ uris }: { uris: string[] }) => reporting(() => save(uris)));
    client.onNotification("memls/codeRenamed", (renamed: { message: string; offer: Offer }) => {
      this.codeRenamed.fire(renamed);
    });
    // The client has logged the reason.
    await client.start().catch(() => undefined);
    this.client = client;
    if (!this.isRunning) {
      void offerRestart("The memls server could not start.");
      throw new CancellationError();
    }
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && client === this.client) this.recover();
    });
    return client;
  }

  /** Starts the server again after a crash, unless it keeps crashing. */
  private recover(): void {
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_MEMORY_MILLISECONDS), now];
    if (this.crashes.length < MOST_CRASHES) {
      void reporting(() => this.start());
      return;
    }
    this.crashes = [];
    this.announce("stopped");
    void offerRestart(`The memls server crashed ${MOST_CRASHES} times in a few minutes, so it was not started again.`);
  }

  /** The manifest's views and menus depend on these keys. */
  private announce(phase: Phase): void {
    this.phase = phase;
    void commands.executeCommand("setContext", "memls.phase", phase);
    void commands.executeCommand("setContext", "memls.running", phase === "running");
    this.changed.fire();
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

async function offerRestart(message: string): Promise<void> {
  const choice = await fail(message, "Restart", "Show Log");
  if (choice) await commands.executeCommand(choice === "Restart" ? "memls.ui.restart" : "memls.ui.showLog");
}
