// Configures ESLint: typed rules and the check of browser support for the source, and basic rules for scripts and tests.

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";
import { oldestBrowsers } from "./lint/oldest-browsers.js";

export default defineConfig(
  { ignores: ["**/dist"] },
  js.configs.recommended,
  {
    files: ["**/src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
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
  // Its types are those of the built package, against which the web tests compile it.
  { files: ["examples/**/*.ts"], extends: [typescript.configs.recommended] },
  // Tests run in Node, and hand functions to the page.
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
