/** How the language client is set up. */

import { homedir } from "node:os";
import { type TextDocument, workspace } from "vscode";
import { CloseAction, ErrorAction, LanguageClient, Message, RevealOutputChannelOn } from "vscode-languageclient/node";
import type { Arguments } from "../protocol";
import { log } from "../ui/notify";
import { plain } from "../ui/text";
import { withoutDuplicates } from "./duplicates";

export type CommandHandler = (name: string, given: Arguments) => Promise<unknown>;

export function settings(): Arguments {
  const configuration = workspace.getConfiguration("memls");
  return {
    rules: configuration.get("rules"),
    reviewer: configuration.get("reviewer"),
    baseline: configuration.get("baseline"),
    sourceFiles: configuration.get("sourceFiles"),
    clientCommands: true,
  };
}

/** The library would show its own errors, several for one crash. `Server` tells the user instead. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** Asked for each file, since the folders of a window can differ. */
function isOn(setting: "codeLens" | "inlayHints", document: TextDocument): boolean {
  return workspace.getConfiguration("memls", document).get(setting, true);
}

export function createClient(command: string, onCommand: CommandHandler): LanguageClient {
  return new QuietClient(
    "memls",
    "memls",
    { command, args: ["server"], options: { cwd: homedir() } },
    {
      documentSelector: [
        { scheme: "file", language: "markdown" },
        // VS Code gives some Markdown files, such as those under .claude/, a language of their own.
        { scheme: "file", pattern: "**/{*.md,*.mdc,.cursorrules,.memls.toml,.mem.yaml}" },
      ],
      initializationOptions: settings,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      markdown: { isTrusted: false, supportHtml: false },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart, message: "The connection to the server closed." }),
      },
      connectionOptions: {
        messageStrategy: {
          handleMessage(message, next) {
            defuse(message);
            return next(message);
          },
        },
      },
      middleware: {
        ...withoutDuplicates,
        executeCommand: (name, args) => onCommand(name.replace(/^memls\./, ""), (args[0] ?? {}) as Arguments),
        provideInlayHints: (document, range, token, next) =>
          isOn("inlayHints", document) ? next(document, range, token) : [],
        async provideCodeLenses(document, token, next) {
          if (!isOn("codeLens", document)) return [];
          const lenses = await next(document, token);
          for (const { command } of lenses ?? []) if (command) command.title = plain(command.title);
          return lenses;
        },
      },
    },
  );
}

/** The library shows these messages itself, and they can quote a store or a workspace's settings. */
function defuse(message: Message): void {
  if (!Message.isNotification(message) && !Message.isRequest(message)) return;
  const isProgress = message.method === "$/progress";
  if (!isProgress && !message.method.startsWith("window/showMessage")) return;
  const shown = (isProgress ? (message.params as Arguments).value : message.params) as Arguments;
  for (const key of ["title", "message"]) if (typeof shown[key] === "string") shown[key] = plain(shown[key]);
}
