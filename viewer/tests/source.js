// Imports the viewer's TypeScript modules into a test that runs in Node.

import { runnerImport } from "vite";

/** `path` is relative to `src/`. */
export async function source(path) {
  return (await runnerImport(`${import.meta.dirname}/../src/${path}`)).module;
}
