import * as path from "node:path";
import { workspace } from "vscode";
import { listing } from "./folders";
import { foldersOutsideProject, IS_WINDOWS, isExecutable, resolveProgram, run } from "./programs";

const NAMES = ["python3", "python", "python3\\.\\d\\d"].map((name) => RegExp(`^${name}${IS_WINDOWS ? "\\.exe" : ""}$`));
const IDENTIFY = "import sys; assert sys.version_info >= (3, 11); print(ascii((sys.base_prefix, sys.version)))";

/** Each Python that is new enough, once. The stand-in that Windows has for a missing one fails the test. */
export async function* workingPythons(): AsyncGenerator<string, undefined> {
  const seen = new Set<string>();
  for await (const python of candidates()) {
    const identity = await run(python, ["-I", "-c", IDENTIFY]).catch(() => "");
    if (!identity || seen.has(identity)) continue;
    seen.add(identity);
    yield python;
  }
}

export async function hasPython(): Promise<boolean> {
  return !(await workingPythons().next()).done;
}

async function* candidates(): AsyncGenerator<string> {
  const written = workspace.getConfiguration("memls").get("server.python", "").trim();
  if (written) {
    const chosen = resolveProgram(written);
    if (chosen) yield chosen;
    return;
  }
  const folders = foldersOutsideProject();
  for (const pattern of NAMES) {
    for (const folder of folders) {
      const newestFirst = (await listing(folder)).filter((name) => pattern.test(name)).sort().reverse();
      yield* newestFirst.map((name) => path.join(folder, name));
    }
  }
  if (!IS_WINDOWS) return;
  // The installers for Windows leave PATH alone, and tell only this launcher.
  for (const launcher of folders.map((folder) => path.join(folder, "py.exe")).filter(isExecutable)) {
    yield launcher;
    const listed = await run(launcher, ["-0p"]).catch(() => "");
    yield* listed.match(/[A-Za-z]:\\.*\.exe/g) ?? [];
  }
}
