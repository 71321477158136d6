import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const notifications = ["showInformationMessage", "showWarningMessage", "showErrorMessage"];

export default defineConfig(
  { ignores: ["dist", "out"] },
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/ui/notify.ts"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...notifications.map((property) => ({ property, message: "Use ui/notify.ts, which defuses links." })),
      ],
      "no-restricted-imports": [
        "error",
        { name: "vscode", importNames: ["MarkdownString"], message: "A store's text is never rendered." },
      ],
    },
  },
);
