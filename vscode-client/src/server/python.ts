import { workspace } from "vscode";
import { onPath, resolveProgram, run } from "./programs";

const NAMES = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const CHECK = "import sys; sys.exit(sys.version_info < (3, 11))";

export async function findPython(): Promise<string | undefined> {
  const written = workspace.getConfiguration("memls").get("server.python", "").trim();
  for (const python of written ? [resolveProgram(written)] : NAMES.map(onPath)) {
    if (
      python &&
      (await run(python, ["-I", "-c", CHECK]).then(
        () => true,
        () => false,
      ))
    )
      return python;
  }
  return undefined;
}
