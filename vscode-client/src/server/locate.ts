/** Which `memls` to run: the setting, then PATH, then the bundled one, installed if the user agrees. */

import { commands, type ExtensionContext, ProgressLocation, window, workspace } from "vscode";
import { fail, inform, log } from "../ui/notify";
import { PrivateEnvironment } from "./environment";
import { onPath, resolveProgram } from "./programs";
import { findPython } from "./python";

export function locateServer(context: ExtensionContext): string | undefined {
  // The manifest lists this setting as restricted, so VS Code leaves out an untrusted workspace's value.
  const written = workspace.getConfiguration("memls").get("server.path", "").trim();
  if (written) {
    const found = resolveProgram(written);
    if (!found) void pointToSettings(`The setting memls.server.path is "${written}", which is not a program.`);
    return found;
  }
  const found = onPath("memls") ?? new PrivateEnvironment(context).server;
  if (!found) void offerInstall();
  return found;
}

// Not awaited by the caller: a notification can stay unanswered for ever, and later commands must still run.
async function offerInstall(): Promise<void> {
  if (!(await findPython())) return reportNoPython();
  const question = "memls needs its language server. Install the bundled one in a private Python environment?";
  if (await inform(`${question} This downloads its dependencies with pip.`, "Install")) {
    await commands.executeCommand("memls.ui.installServer");
  }
}

export async function installServer(context: ExtensionContext): Promise<boolean> {
  const environment = new PrivateEnvironment(context);
  if (environment.server) return true;
  const python = await findPython();
  if (!python) {
    void reportNoPython();
    return false;
  }
  const abort = new AbortController();
  const options = { location: ProgressLocation.Notification, title: "Installing the memls server", cancellable: true };
  try {
    await window.withProgress(options, (_, token) => {
      token.onCancellationRequested(() => {
        abort.abort();
      });
      return environment.install(python, abort.signal);
    });
    return true;
  } catch (error) {
    if (!abort.signal.aborted) void reportFailure(String(error instanceof Error ? (error.cause ?? error) : error));
    return false;
  }
}

async function reportFailure(output: string): Promise<void> {
  log.error(output);
  const reason = output.includes("ensurepip")
    ? "This Python cannot make virtual environments. On Debian or Ubuntu, install python3-venv."
    : (output.trim().split("\n").at(-1) ?? "");
  if (await fail(`The memls server could not be installed. ${reason}`, "Show Log")) log.show();
}

function reportNoPython(): Promise<void> {
  return pointToSettings(
    "memls needs Python 3.11 or later, and found none. Install Python or name it in memls.server.python, " +
      'then run "memls: Restart Server".',
  );
}

async function pointToSettings(message: string): Promise<void> {
  if (await fail(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", "memls.server");
  }
}
