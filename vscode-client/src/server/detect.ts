/** A cheap guess at whether there is memory, so that other projects pay for no server. The server has the last word. */

import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import { type TextDocument, workspace } from "vscode";
import { hasAutoMemory } from "./autoMemory";
import { listing } from "./folders";

const MARKERS = ["MEMORY.md", "INDEX.md", "AUDIT.log", ".memls.toml", ".mem.yaml", "dendron.yml"];
const FOLDERS = ["llmmem", "memory-bank", "memory", "memories"];
const INSTRUCTIONS = [
  "CLAUDE.md",
  "CLAUDE.local.md",
  "AGENTS.md",
  "AGENTS.override.md",
  "GEMINI.md",
  ".cursorrules",
  "copilot-instructions.md",
];
const RULE_FOLDERS = [".claude/rules", ".cursor/rules", ".github/instructions", ".kiro/steering"];
const ON_DEMAND_FOLDERS = [
  ".agents/skills",
  ".claude/agents",
  ".claude/commands",
  ".claude/skills",
  ".codex/agents",
  ".codex/skills",
  ".cursor/agents",
  ".cursor/commands",
  ".cursor/skills",
  ".gemini/agents",
  ".gemini/commands",
  ".gemini/skills",
  ".github/agents",
  ".github/prompts",
  ".github/skills",
  ".kiro/skills",
];
const LOADED_FOLDERS = [...RULE_FOLDERS, ...ON_DEMAND_FOLDERS];
const PATTERNS = [
  `**/{${[...MARKERS, ...INSTRUCTIONS].join(",")}}`,
  `**/{${FOLDERS.join(",")}}/**/*.md`,
  `**/{${LOADED_FOLDERS.join(",")}}/**`,
];
const WIKI_PARTS = ["index.md", "log.md", "raw"];
const AGENT_FOLDERS = LOADED_FOLDERS.map((folder) => path.posix.dirname(folder));
const SKIPPED_FOLDERS = ["node_modules", ".git", ".venv", "venv"];
const SKIPPED = `**/{${SKIPPED_FOLDERS.join(",")}}/**`;
const DEEPEST_LOOK = 3;
const AUTO_MEMORY_MILLISECONDS = 5000;
const MOST_INDEXES = 500;

/** Calls `listener` when something appears that may be memory, for as long as `isWaiting`. */
export function onNewMemory(isWaiting: () => boolean, listener: () => unknown): { dispose(): unknown }[] {
  const watcher = workspace.createFileSystemWatcher("**", false, true, true);
  watcher.onDidCreate(async (uri) => {
    const names = workspace.asRelativePath(uri, false).split("/");
    if (!isWaiting() || names.some((name) => SKIPPED_FOLDERS.includes(name))) return;
    if (await hasSign(uri.fsPath, names, DEEPEST_LOOK)) listener();
  });
  // Auto-memory lies outside the workspace, in folders that may not exist yet, which no watcher can follow.
  const timer = setInterval(() => {
    if (isWaiting()) void workspaceHasAutoMemory().then((found) => found && listener());
  }, AUTO_MEMORY_MILLISECONDS);
  return [
    watcher,
    {
      dispose() {
        clearInterval(timer);
      },
    },
  ];
}

/** A folder that is moved in is announced alone, without its files, so this looks inside. */
async function hasSign(file: string, names: string[], depth: number): Promise<boolean> {
  const name = path.basename(file);
  if ([...MARKERS, ...INSTRUCTIONS, ...WIKI_PARTS].includes(name)) return true;
  if (/\.mdc?$/.test(name)) return names.some((each) => [...FOLDERS, ...AGENT_FOLDERS].includes(each));
  if (!depth || SKIPPED_FOLDERS.includes(name)) return false;
  for (const child of await listing(file)) {
    if (await hasSign(path.join(file, child), [...names, child], depth - 1)) return true;
  }
  return false;
}

async function workspaceHasAutoMemory(): Promise<boolean> {
  const claude = process.env.CLAUDE_CONFIG_DIR ?? path.join(homedir(), ".claude");
  for (const { uri } of workspace.workspaceFolders ?? []) {
    if (await hasAutoMemory(claude, uri.fsPath)) return true;
  }
  return false;
}

export async function workspaceHasMemory(): Promise<boolean> {
  if (await workspaceHasAutoMemory()) return true;
  for (const pattern of PATTERNS) {
    if ((await workspace.findFiles(pattern, SKIPPED, 1)).length) return true;
  }
  for (const index of await workspace.findFiles("**/index.md", SKIPPED, MOST_INDEXES)) {
    if (await isWikiOrBundle(path.dirname(index.fsPath))) return true;
  }
  return false;
}

export async function isMemory(document: TextDocument): Promise<boolean> {
  if (document.uri.scheme !== "file") return false;
  if ([...MARKERS, ...INSTRUCTIONS].includes(path.basename(document.fileName))) return true;
  if (document.languageId !== "markdown") return false;
  for (let folder = path.dirname(document.fileName); ; folder = path.dirname(folder)) {
    const names = await listing(folder);
    if (FOLDERS.includes(path.basename(folder)) || MARKERS.some((marker) => names.includes(marker))) return true;
    if (names.includes("index.md") && (await isWikiOrBundle(folder))) return true;
    if (names.includes(".git") || folder === homedir() || folder === path.dirname(folder)) return false;
  }
}

/** An `index.md` alone is usually a documentation site. */
async function isWikiOrBundle(folder: string): Promise<boolean> {
  const near = [...(await listing(folder)), ...(await listing(path.dirname(folder)))];
  if (near.includes("log.md") || near.includes("raw")) return true;
  return (await readFile(path.join(folder, "index.md"), "utf8").catch(() => "")).includes("okf_version");
}
