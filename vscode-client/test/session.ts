/** The packaged extension in a scratch code-server, open in Chromium. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { type Browser, chromium } from "playwright-core";
import { PATIENCE, until, Workbench } from "./workbench";

const SETTINGS = {
  // Its default would hide an edit that was left unsaved.
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": process.env.MEMLS_THEME === "dark" ? "Dark Modern" : "Light Modern",
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
};

export function which(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names.join(" or ")} is not on PATH`);
  return found;
}

export class Session {
  readonly scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "memls-")));
  readonly project = path.join(this.scratch, "demo");
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  read(name: string): string {
    const file = path.resolve(this.project, name);
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  }

  write(name: string, text: string, mode?: number): string {
    const file = path.resolve(this.project, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, { mode });
    return file;
  }

  memls(...args: string[]): void {
    execFileSync(which("memls"), args, { cwd: this.scratch, env: this.environment([]) });
  }

  hook(event: object): void {
    execFileSync(which("memls"), ["hook"], { cwd: this.project, env: this.environment([]), input: JSON.stringify(event) });
  }

  /** The extension sees only `folders` on its PATH, beside code-server's own and the system's. */
  async open(folders: string[], { trusted = true, settings = {}, workspace = "" } = {}): Promise<Workbench> {
    this.write("../data/User/settings.json", JSON.stringify(SETTINGS));
    // In a remote window, a setting that names a program is read from here.
    this.write("../data/Machine/settings.json", JSON.stringify(settings));
    const program = which("code-server");
    const env = this.environment([path.dirname(program), ...folders]);
    const places = ["--user-data-dir", `${this.scratch}/data`, "--extensions-dir", `${this.scratch}/extensions`];
    execFileSync(program, [...places, "--install-extension", path.resolve("memls.vsix")], { env, stdio: "pipe" });

    const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    if (trusted) flags.push("--disable-workspace-trust");
    // In a process group of its own, so that its children can be ended with it.
    const server = (this.server = spawn(program, [...places, ...flags], { env, detached: true }));
    process.once("SIGTERM", () => void this.close().finally(() => process.exit(1)));
    let output = "";
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (output += String(chunk)));
    const address = await until("code-server to listen", () => {
      if (server.exitCode !== null) throw new Error(output);
      return /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0];
    });

    this.browser = await chromium.launch({
      executablePath: which("chromium", "chromium-browser"),
      // Playwright passes --no-sandbox unless this is set, and Chromium needs that only as root.
      chromiumSandbox: process.getuid?.() !== 0,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await this.browser.newPage({ viewport: { width: 1200, height: 720 } });
    page.setDefaultTimeout(PATIENCE);
    const workbench = new Workbench(page);
    await workbench.load(`${address}/?${workspace ? `workspace=${workspace}` : `folder=${this.project}`}`);
    return workbench;
  }

  /** Waits until the extension is active, which it says in its log. */
  async activation(): Promise<void> {
    const logs = `${this.scratch}/data/logs`;
    await until("the extension's log", () =>
      readdirSync(logs, { recursive: true, encoding: "utf8" }).some(
        (name) => name.endsWith("memls.log") && this.read(`${logs}/${name}`),
      ),
    );
  }

  async close(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null && this.server.signalCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 10 });
  }

  private environment(folders: string[]): NodeJS.ProcessEnv {
    const homes = ["CACHE", "CONFIG", "DATA", "STATE"].map(
      (name) => [`XDG_${name}_HOME`, `${this.scratch}/${name}`] as const,
    );
    return {
      ...process.env,
      ...Object.fromEntries(homes),
      HOME: this.scratch,
      PATH: [...folders, "/usr/bin", "/bin"].join(path.delimiter),
      EXTENSIONS_GALLERY: "{}",
      // Stops a login shell from replacing PATH.
      VSCODE_CLI: "1",
    };
  }
}
