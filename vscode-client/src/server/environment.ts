/** A virtual environment of the extension's own, holding the wheel that it ships. */

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import type { ExtensionContext } from "vscode";
import { log } from "../ui/notify";
import { IS_WINDOWS, isExecutable, run } from "./programs";

const PREFIX = "server-";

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

  get server(): string | undefined {
    return this.roots()
      .filter((root) => root.startsWith(this.stem) && existsSync(stamp(root)) && isExecutable(program(root, "python")))
      .map((root) => program(root, "memls"))
      .find(isExecutable);
  }

  async install(python: string, signal: AbortSignal, report: (stage: string) => void): Promise<void> {
    await mkdir(this.storage, { recursive: true });
    // Each attempt has a new folder, so it meets nothing from an earlier one, or from another window's.
    const root = await mkdtemp(`${this.stem}-`);
    try {
      report("making its environment…");
      log.info(await run(python, ["-I", "-m", "venv", root], signal));
      report("downloading its dependencies…");
      // By file, never by name: that name in a registry may be someone else's.
      const install = ["-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check", `${this.wheel}[pdf]`];
      log.info(await run(program(root, "python"), install, signal));
      log.info(await run(program(root, "memls"), ["--version"], signal));
      await writeFile(stamp(root), "");
    } catch (error) {
      await remove(root);
      throw error;
    }
    for (const other of this.roots()) if (!other.startsWith(this.stem)) await remove(other);
  }

  private roots(): string[] {
    const names = existsSync(this.storage) ? readdirSync(this.storage) : [];
    return names.filter((name) => name.startsWith(PREFIX)).map((name) => path.join(this.storage, name));
  }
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
