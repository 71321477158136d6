// Builds the server's wheel into dist/, from where the extension can install it.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import process from "node:process";

mkdirSync("dist", { recursive: true });
for (const name of readdirSync("dist")) if (name.endsWith(".whl")) rmSync(`dist/${name}`);
const python = process.env.PYTHON ?? (process.platform === "win32" ? "py" : "python3");
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", ".."], { stdio: "inherit" });
