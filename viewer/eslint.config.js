// Configures ESLint: typed rules and the check of browser support for the source, and basic rules for scripts and tests.

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";
import { oldestBrowsers } from "./lint/oldest-browsers.js";

export default defineConfig(
  { ignores: ["dist"] },
  js.configs.recommended,
  {
    files: ["src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { liveling: { rules: { "oldest-browsers": oldestBrowsers } } },
    rules: {
      "liveling/oldest-browsers": "error",
      // Names and notes come from users, so nothing is ever parsed as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  // Tests run in Node, and hand functions to the page.
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
