/** Which `memls` to run: the setting, then PATH, then the bundled one, installed if the user agrees. */

import { commands, type ExtensionContext, ProgressLocation, window, workspace } from "vscode";
import { fail, inform, log } from "../ui/notify";
import { messageOf } from "../ui/text";
import { lacksVenv, PrivateEnvironment } from "./environment";
import { onPath, resolveProgram } from "./programs";
import { hasPython, workingPythons } from "./python";

/** What was interrupted for an install, and goes on after it. */
export type Resume = () => unknown;

export async function locateServer(context: ExtensionContext, resume?: Resume): Promise<string | undefined> {
  // The manifest lists this setting as restricted, so VS Code leaves out an untrusted workspace's value.
  const written = workspace.getConfiguration("memls").get("server.path", "").trim();
  if (written) {
    const found = resolveProgram(written);
    if (!found) void pointToSettings(`The setting memls.server.path is "${written}", which is not a program.`);
    return found;
  }
  return onPath("memls") ?? bundledServer(new PrivateEnvironment(context), resume);
}

async function bundledServer(environment: PrivateEnvironment, resume?: Resume): Promise<string | undefined> {
  // Whoever agreed to the install is not asked again when it has broken.
  const hasAgreed = environment.wasInstalled;
  const found = await environment.workingServer();
  if (!found) void (hasAgreed ? install(resume) : offerInstall(resume));
  return found;
}

// Not awaited by the caller: a notification can stay unanswered for ever, and later commands must still run.
async function offerInstall(resume?: Resume): Promise<void> {
  if (!(await hasPython())) return reportNoPython();
  const question = "memls needs its language server. Install the bundled one in a private Python environment?";
  if (await inform(`${question} This downloads its dependencies with pip.`, "Install")) await install(resume);
}

async function install(resume?: Resume): Promise<void> {
  await commands.executeCommand("memls.ui.installServer", resume);
}

export async function installServer(context: ExtensionContext, resume?: Resume): Promise<boolean> {
  const environment = new PrivateEnvironment(context);
  if (await environment.workingServer()) return true;
  if (!(await hasPython())) {
    void reportNoPython();
    return false;
  }
  const abort = new AbortController();
  const options = { location: ProgressLocation.Notification, title: "Installing the memls server", cancellable: true };
  try {
    await window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => {
        abort.abort();
      });
      return environment.install(workingPythons(), abort.signal, (message) => {
        progress.report({ message });
      });
    });
    return true;
  } catch (error) {
    void (abort.signal.aborted ? reportCancellation(resume) : reportFailure(error, resume));
    return false;
  }
}

async function reportCancellation(resume?: Resume): Promise<void> {
  if (await inform("The install was cancelled, so memls is not running.", "Try Again")) await install(resume);
}

async function reportFailure(error: unknown, resume?: Resume): Promise<void> {
  const reason = lacksVenv(error)
    ? "This Python cannot make virtual environments. On Debian or Ubuntu, install python3-venv."
    : messageOf(error);
  const choice = await fail(`The memls server could not be installed. ${reason}`, "Try Again", "Show Log");
  if (choice === "Try Again") await install(resume);
  else if (choice) log.show();
}

function reportNoPython(): Promise<void> {
  return pointToSettings("memls needs Python 3.11 or later, and found none. Install it, or name it in the settings.");
}

async function pointToSettings(message: string): Promise<void> {
  const choice = await fail(message, "Open Settings", "Try Again");
  if (choice === "Try Again") await commands.executeCommand("memls.ui.restart");
  else if (choice) await commands.executeCommand("workbench.action.openSettings", "memls.server");
}
