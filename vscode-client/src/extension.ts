/** Wires the parts together. */

import { commands, type ExtensionContext, Uri, workspace } from "vscode";
import { showAudit } from "./audit/view";
import { perform, type Target } from "./operations/flow";
import { Preview, SCHEME } from "./operations/preview";
import { offerWriting, useText } from "./operations/writing";
import type { Arguments, Change } from "./protocol";
import { CALLBACKS } from "./server/callbacks";
import { isMemory, onNewMemory, workspaceHasMemory } from "./server/detect";
import { installServer, type Resume } from "./server/locate";
import { Server } from "./server/server";
import { coalesced } from "./coalesced";
import { log, reporting } from "./ui/notify";
import { showContext } from "./views/context";
import { showCutoff } from "./views/cutoff";
import { Graphs } from "./views/graph";
import { History } from "./views/history";
import { Memory } from "./views/memory";
import { about, recall } from "./views/recall";
import { Row } from "./views/rows";
import { followSources } from "./views/sources";
import { showStatus } from "./views/status";
import { showTrees } from "./views/trees";
import { followWalkthrough, openDemo, openDemoNote, openWalkthrough } from "./views/walkthrough";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const server = (running = new Server(context, onServerCommand));
  const preview = new Preview();
  const memory = new Memory(server);
  const graphs = new Graphs(server, memory);
  const history = new History(server, preview);
  let installing: Promise<boolean> | undefined;

  /** Code actions arrive here. Anything else is another extension's call, and goes straight through. */
  function onServerCommand(name: string, given: Arguments): Promise<unknown> {
    if (!given.confirm && name !== "fix") return server.request(name, given);
    return reporting(() => perform(server, preview, name, given));
  }

  const operation = (name?: string, given: Arguments = {}) => (target: unknown) =>
    perform(server, preview, name, given, targetOf(target));
  const { contributes } = context.extension.packageJSON as { contributes: { commands: { command: string }[] } };

  const handlers: Record<string, (...args: never[]) => unknown> = {
    ...CALLBACKS,
    // A palette command with no handler below is the server's operation of that name.
    ...Object.fromEntries(contributes.commands.map(({ command }) => [command, operation(command.split(".").pop())])),
    "memls.ui.run": operation(),
    "memls.ui.release": operation("review", { release: true }),
    "memls.ui.useText": useText,
    "memls.ui.recall": (target: unknown) => recall(server, pathOf(target)),
    "memls.ui.audit": () => showAudit(server),
    "memls.ui.history": (target: unknown) => history.ofNote(pathOf(target)),
    "memls.ui.recentChanges": (target: unknown) => history.ofStore(pathOf(target)),
    "memls.ui.changeOfLine": () => history.ofLine(),
    "memls.ui.showChange": (change: Change) => history.open(change),
    "memls.ui.restoreChange": (target: unknown) => history.restore(target),
    "memls.ui.about": (target: unknown) => about(server, pathOf(target)),
    "memls.ui.graph": (target: unknown) => graphs.show(pathOf(target)),
    "memls.ui.context": async () => {
      await server.start();
      await commands.executeCommand("memls.context.focus");
    },
    "memls.ui.chooseAgent": () => commands.executeCommand("workbench.action.openSettings", "memls.agent"),
    "memls.ui.restart": () => server.restart(),
    "memls.ui.installServer": async (given: unknown) => {
      const resume = typeof given === "function" ? (given as Resume) : undefined;
      installing ??= installServer(context, resume).finally(() => (installing = undefined));
      if (await installing) await (resume ? resume() : server.start());
    },
    "memls.ui.demo": () => openDemo(context),
    "memls.ui.demoNote": (name: string, command?: string) => openDemoNote(name, command),
    "memls.ui.openProject": () => commands.executeCommand("vscode.openFolder", undefined, { forceNewWindow: true }),
    "memls.ui.walkthrough": () => openWalkthrough(context),
    "memls.ui.showLog": () => {
      log.show();
    },
  };

  const startIf = (hasStore: () => Promise<boolean>) =>
    reporting(async () => {
      // Asked again after the search, so that only one of several at once offers an install.
      const isFirst = () => !server.isWanted;
      if (isFirst() && (await hasStore()) && isFirst()) await server.start();
    });

  context.subscriptions.push(
    log,
    ...Object.entries(handlers).map(([id, handler]) =>
      commands.registerCommand(id, (...args: never[]) => reporting(() => handler(...args))),
    ),
    ...offerWriting(),
    ...showTrees(memory),
    ...history.subscriptions,
    ...showStatus(server, memory),
    ...showCutoff(server),
    ...followSources(server, preview),
    ...showContext(server),
    ...followWalkthrough(context, memory),
    ...onNewMemory(() => !server.isWanted, coalesced(() => startIf(workspaceHasMemory))),
    workspace.registerTextDocumentContentProvider(SCHEME, preview),
    workspace.onDidOpenTextDocument((document) => startIf(() => isMemory(document))),
    workspace.onDidChangeWorkspaceFolders(() => startIf(workspaceHasMemory)),
    // Granting trust also fires this, for the settings that it lets in.
    workspace.onDidChangeConfiguration((change) =>
      reporting(async () => {
        if (change.affectsConfiguration("memls.server") && server.isWanted) await server.restart();
        else if (change.affectsConfiguration("memls")) await server.sendSettings();
      }),
    ),
  );
  log.info("The server starts once the workspace has memory, or with a memls command.");
  void startIf(workspaceHasMemory);
  for (const document of workspace.textDocuments) void startIf(() => isMemory(document));
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

function pathOf(target: unknown): string | undefined {
  return target instanceof Row ? target.path : target instanceof Uri ? target.fsPath : undefined;
}

function targetOf(target: unknown): Target | undefined {
  const path = pathOf(target);
  return path ? { path, isStore: target instanceof Row && target.contextValue === "store" } : undefined;
}
