// Builds the npm package. Usage: node package/build.js ENGINE.wasm FOLDER

import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import typescript from "typescript";
import { build } from "vite";
import { allLicences, shared } from "../vite.config.js";
import { checkLicences } from "./licences.js";

const [engine, folder] = process.argv.slice(2).map((path) => resolve(path));
const root = resolve(import.meta.dirname, "..");
const dist = join(folder, "dist");
const source = (name) => join(root, `src/package/${name}.ts`);
const manifest = JSON.parse(await readFile(join(root, "package/manifest.json"), "utf8"));
const [, version] = (await readFile(join(root, "../Cargo.toml"), "utf8")).match(/^version = "(.*)"/m);

/** Inserts the engine's URL after bundling, since Vite would otherwise inline the whole wasm file into the script. */
const engineUrl = {
  name: "engine-url",
  generateBundle(_, files) {
    for (const chunk of Object.values(files).filter(({ code }) => code)) {
      chunk.code = chunk.code.replaceAll("ENGINE_URL", 'new URL("./engine.wasm", import.meta.url)');
      if (chunk.name === "bin") chunk.code = `#!/usr/bin/env node\n${chunk.code}`;
    }
  },
};

checkLicences();
// The hashes in file names depend on the working folder, and the package's site must match the one that cargo builds.
process.chdir(root);
await rm(dist, { recursive: true, force: true });
await mkdir(dist, { recursive: true });
await build({
  root,
  configFile: false,
  publicDir: false,
  logLevel: "warn",
  define: { VERSION: JSON.stringify(version), KTX2_WORKER: "null" },
  plugins: [engineUrl, allLicences],
  build: {
    ...shared,
    outDir: dist,
    emptyOutDir: false,
    lib: { entry: Object.fromEntries(["index", "element", "bin"].map((name) => [name, source(name)])), formats: ["es"] },
    // A page may load these directly, with no bundler to minify them.
    rolldownOptions: { output: { minify: true, chunkFileNames: ({ isDynamicEntry }) => (isDynamicEntry ? "[name]-[hash].js" : "shared-[hash].js") } },
  },
});
// The element has its own three.js, and this takes the user's.
await build({
  root,
  configFile: false,
  publicDir: false,
  logLevel: "warn",
  build: { target: shared.target, outDir: dist, emptyOutDir: false, lib: { entry: { three: source("three") }, formats: ["es"] }, rolldownOptions: { external: ["three"] } },
});
await build({ root, logLevel: "warn", build: { outDir: join(dist, "site"), emptyOutDir: false } });
await cp(engine, join(dist, "engine.wasm"));

// All public types are in these files, and each file's declarations can be generated in isolation.
for (const name of ["index", "element", "error", "inputs", "three", "types", "view", "world"]) {
  const options = { fileName: source(name), reportDiagnostics: true, compilerOptions: { stripInternal: true } };
  const { outputText, diagnostics } = typescript.transpileDeclaration(await readFile(source(name), "utf8"), options);
  if (diagnostics.length) throw new Error(`${name}.ts: ${typescript.flattenDiagnosticMessageText(diagnostics[0].messageText, "\n")}`);
  await writeFile(join(dist, `${name}.d.ts`), outputText);
}

await writeFile(join(folder, "package.json"), `${JSON.stringify({ ...manifest, version }, null, 2)}\n`);
// The manual's other pages are not in the package, so links to them become plain words.
const manual = await readFile(join(root, "../docs/web.md"), "utf8");
await writeFile(join(folder, "README.md"), manual.replace(/\[([^\]]+)\]\([\w./-]+\.md[^)]*\)/g, "$1"));
for (const file of ["../LICENSE-MIT", "../LICENSE-APACHE"]) await cp(join(root, file), join(folder, basename(file)));
