// Prints each world's hash after some steps. Usage: node package/hashes.js PACKAGE SEED STEPS WORLD...

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, seed, steps, ...names] = process.argv.slice(2);
const { load } = await import(pathToFileURL(resolve(folder, "dist/index.js")));
for (const name of names) {
  const world = await load(name, { seed });
  world.step(Number(steps));
  console.log(world.hash());
  world.dispose();
}
