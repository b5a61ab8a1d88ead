// Prints a shipped world's hash: node hash.mjs MODULE.wasm WORLD_INDEX SEED STEPS

import { readFile } from "node:fs/promises";

const [path, ...numbers] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(await readFile(path));
const hash = instance.exports.liveling_hash(...numbers.map(Number));
console.log(BigInt.asUintN(64, hash).toString(16).padStart(16, "0"));
