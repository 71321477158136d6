/** A virtual environment of the extension's own, holding the wheel that it ships. */

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import type { ExtensionContext } from "vscode";
import { log } from "../ui/notify";
import { messageOf } from "../ui/text";
import { IS_WINDOWS, ProgramError, run } from "./programs";

const PREFIX = "server-";
const PIP_OPTIONS = ["--no-input", "--no-user", "--prefer-binary", "--disable-pip-version-check"];

export class PrivateEnvironment {
  private readonly wheel: string;
  private readonly storage: string;
  /** What the folders of this wheel's installs start with. */
  private readonly stem: string;

  constructor(context: ExtensionContext) {
    const folder = context.asAbsolutePath("dist");
    const name = readdirSync(folder).find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension has no server in it. Install the extension again.");
    this.wheel = path.join(folder, name);
    // Named for the wheel, so that an updated extension never runs its predecessor's server.
    const digest = createHash("sha256").update(readFileSync(this.wheel)).digest("hex");
    this.storage = context.globalStorageUri.fsPath;
    this.stem = path.join(this.storage, PREFIX + digest.slice(0, 12));
  }

  get wasInstalled(): boolean {
    return this.installed().length > 0;
  }

  /** An install that no longer starts, as after an upgrade of Python, is removed. */
  async workingServer(): Promise<string | undefined> {
    for (const root of this.installed()) {
      try {
        await run(program(root, "memls"), ["--version"]);
        return program(root, "memls");
      } catch (error) {
        log.warn(`The server in ${root} no longer starts. ${messageOf(error)}`);
        await remove(stamp(root));
        await remove(root);
      }
    }
    return undefined;
  }

  /** Tries one Python after another. If all fail, the one that got furthest gives the error. */
  async install(pythons: AsyncIterable<string>, signal: AbortSignal, report: (stage: string) => void): Promise<void> {
    const errors: unknown[] = [];
    for await (const python of pythons) {
      try {
        await this.installWith(python, signal, report);
        return;
      } catch (error) {
        if (signal.aborted) throw error;
        const output = error instanceof ProgramError ? error.output : messageOf(error);
        log.error(`The install with ${python} failed. ${output}`);
        errors.push(error);
      }
    }
    throw errors.find((error) => !lacksVenv(error)) ?? errors[0];
  }

  private async installWith(python: string, signal: AbortSignal, report: (stage: string) => void): Promise<void> {
    await mkdir(this.storage, { recursive: true });
    // Each attempt has a new folder, so it meets nothing from an earlier one, or from another window's.
    const root = await mkdtemp(`${this.stem}-`);
    try {
      report("making its environment…");
      log.info(await run(python, ["-I", "-m", "venv", root], signal));
      report("downloading its dependencies…");
      // By file, never by name: that name in a registry may be someone else's.
      const install = ["-I", "-m", "pip", "install", ...PIP_OPTIONS, `${this.wheel}[pdf]`];
      log.info(await run(program(root, "python"), install, signal));
      log.info(await run(program(root, "memls"), ["--version"], signal));
      await writeFile(stamp(root), "");
    } catch (error) {
      await remove(root);
      throw error;
    }
    for (const other of this.roots()) if (!other.startsWith(this.stem)) await remove(other);
  }

  private installed(): string[] {
    return this.roots().filter((root) => root.startsWith(this.stem) && existsSync(stamp(root)));
  }

  private roots(): string[] {
    const names = existsSync(this.storage) ? readdirSync(this.storage) : [];
    return names.filter((name) => name.startsWith(PREFIX)).map((name) => path.join(this.storage, name));
  }
}

export function lacksVenv(error: unknown): boolean {
  return error instanceof ProgramError && error.output.includes("ensurepip");
}

/** Written last, so that an interrupted install does not count. */
function stamp(root: string): string {
  return path.join(root, "installed");
}

function program(root: string, name: string): string {
  return IS_WINDOWS ? path.join(root, "Scripts", `${name}.exe`) : path.join(root, "bin", name);
}

/** Windows refuses while another window still runs it; the install of the next wheel tries again. */
function remove(root: string): Promise<void> {
  return rm(root, { recursive: true, force: true }).catch((error: unknown) => {
    log.warn(String(error));
  });
}
