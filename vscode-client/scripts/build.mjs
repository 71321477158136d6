// Bundles the extension, after checking that package.json offers every operation.
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { build } from "esbuild";

const table = await build({ entryPoints: ["src/operations/table.ts"], bundle: true, format: "esm", write: false });
const { OPERATIONS } = await import(
  `data:text/javascript;base64,${Buffer.from(table.outputFiles[0].text).toString("base64")}`
);
const { commands } = JSON.parse(readFileSync("package.json", "utf8")).contributes;
const missing = OPERATIONS.map(({ id, title }) => ({ command: `memls.ui.${id}`, title, category: "memls" })).filter(
  (wanted) => !commands.some(({ command, title }) => command === wanted.command && title === wanted.title),
);
if (missing.length) {
  throw new Error(
    `Add to contributes.commands in package.json:\n${missing.map((one) => JSON.stringify(one)).join(",\n")}`,
  );
}

await build({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
