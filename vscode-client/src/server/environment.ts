/** A virtual environment of the extension's own, holding the wheel that it ships. */

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import type { ExtensionContext } from "vscode";
import { log } from "../ui/notify";
import { IS_WINDOWS, isExecutable, run } from "./programs";

const PREFIX = "server-";

export class PrivateEnvironment {
  private readonly wheel: string;
  private readonly root: string;

  constructor(context: ExtensionContext) {
    const folder = context.asAbsolutePath("dist");
    const name = readdirSync(folder).find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension has no server in it. Build it with `npm run package`.");
    this.wheel = path.join(folder, name);
    // Named for the wheel, so that an updated extension never runs its predecessor's server.
    const digest = createHash("sha256").update(readFileSync(this.wheel)).digest("hex");
    this.root = path.join(context.globalStorageUri.fsPath, PREFIX + digest.slice(0, 12));
  }

  get server(): string | undefined {
    const server = this.program("memls");
    return existsSync(this.stamp) && isExecutable(server) && isExecutable(this.program("python")) ? server : undefined;
  }

  async install(python: string, signal: AbortSignal): Promise<void> {
    const parent = path.dirname(this.root);
    await mkdir(parent, { recursive: true });
    log.info(await run(python, ["-I", "-m", "venv", "--clear", this.root], signal));
    // By file, never by name: that name in a registry may be someone else's.
    const install = ["-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check", `${this.wheel}[pdf]`];
    log.info(await run(this.program("python"), install, signal));
    await writeFile(this.stamp, "");
    for (const name of await readdir(parent)) {
      if (name.startsWith(PREFIX) && name !== path.basename(this.root)) {
        // Windows refuses while another window still runs it; the next install tries again.
        await rm(path.join(parent, name), { recursive: true }).catch((error: unknown) => {
          log.warn(String(error));
        });
      }
    }
  }

  /** Written last, so that an interrupted install does not count. */
  private get stamp(): string {
    return path.join(this.root, "installed");
  }

  private program(name: string): string {
    return IS_WINDOWS ? path.join(this.root, "Scripts", `${name}.exe`) : path.join(this.root, "bin", name);
  }
}
