/** How the language client is set up. */

import { homedir } from "node:os";
import { workspace } from "vscode";
import { LanguageClient, Message, RevealOutputChannelOn } from "vscode-languageclient/node";
import type { Arguments } from "../protocol";
import { log } from "../ui/notify";
import { plain } from "../ui/text";

export type CommandHandler = (name: string, given: Arguments) => Promise<unknown>;

export function settings(): Arguments {
  const configuration = workspace.getConfiguration("memls");
  return {
    rules: configuration.get("rules"),
    reviewer: configuration.get("reviewer"),
    baseline: configuration.get("baseline"),
    codeLens: configuration.get("codeLens"),
    inlayHints: configuration.get("inlayHints"),
    clientCommands: true,
  };
}

export function createClient(command: string, onCommand: CommandHandler): LanguageClient {
  return new LanguageClient(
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
      connectionOptions: {
        messageStrategy: {
          handleMessage(message, next) {
            defuse(message);
            return next(message);
          },
        },
      },
      middleware: {
        executeCommand: (name, args) => onCommand(name.replace(/^memls\./, ""), (args[0] ?? {}) as Arguments),
        async provideCodeLenses(document, token, next) {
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
