// Configures the page's build, and exports the options that the npm package's build shares with it.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { defineConfig } from "vite";

/** The oldest of each browser that is supported: the first Safari with WebAssembly's vector instructions, and the first Firefox with `:has`. */
export const OLDEST = { safari: "16.4", ios: "16.4", chrome: "111", firefox: "121" };

const LICENCES = "licences.txt";

/** The options that every browser build shares. Vite rewrites newer syntax, in scripts and in styles, for `target`. */
export const shared = { target: Object.entries(OLDEST).map((browser) => browser.join("")), license: { fileName: LICENCES } };

/** Vite lists the npm libraries that it bundles. This adds liveling itself, the engine's crates and the typeface. */
export const allLicences = {
  name: "all-licences",
  async writeBundle({ dir }) {
    const sources = [join(import.meta.dirname, "src/licences/engine.txt"), join(dir, LICENCES), join(import.meta.dirname, "node_modules/@fontsource-variable/nunito/LICENSE")];
    const [engine, libraries, font] = await Promise.all(sources.map((file) => readFile(file, "utf8")));
    // The byte order mark tells a browser that the file is UTF-8, which many servers do not declare.
    await writeFile(join(dir, LICENCES), `\ufeff${engine}\n${libraries}\n# The typeface Nunito\n\n${font}`);
  },
};

const KTX2_WORKER = "ktx2-worker.js";

/** Writes the script that three.js would put together in a blob. As a file, it can have a security policy of its own. */
const ktx2Worker = {
  name: "ktx2-worker",
  async generateBundle() {
    const transcoder = await readFile(join(import.meta.dirname, "node_modules/three/examples/jsm/libs/basis/basis_transcoder.js"), "utf8");
    const tables = ["EngineFormat", "EngineType", "TranscoderFormat", "BasisFormat"].map((name) => `const _${name} = ${JSON.stringify(KTX2Loader[name])};`);
    this.emitFile({ type: "asset", fileName: KTX2_WORKER, source: [...tables, transcoder, `;(${KTX2Loader.BasisWorker})();`].join("\n") });
  },
};

export default defineConfig({
  base: "./",
  define: { KTX2_WORKER: JSON.stringify(KTX2_WORKER) },
  plugins: [allLicences, ktx2Worker],
  build: {
    ...shared,
    // three.js alone is over the default limit.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: { index: "index.html", offline: "src/site/offline.ts" },
      // A service worker's scope is its folder, and its name must not change.
      output: { entryFileNames: ({ name }) => (name === "offline" ? "offline.js" : "assets/[name]-[hash].js") },
    },
  },
});
