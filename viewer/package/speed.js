// Measures the wasm engine's size, and times `flock` in it beside the native build on one thread.
//
// Usage: node package/speed.js PACKAGE LIVELING

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";

const MAX_SLOWDOWN = 2.5;
/** Native and wasm runs alternate, and the best round of each counts. */
const ROUNDS = 5;
/** Pairs of a `--scale`, at 100 boids for each unit, and the simulated seconds in a round. */
const SIZES = [[1, 600], [100, 5], [1000, 1]];

const [folder, liveling] = process.argv.slice(2);
const { load } = await import(pathToFileURL(resolve(folder, "dist/index.js")));
const engine = readFileSync(resolve(folder, "dist/engine.wasm"));
const [whole, gzip, brotli] = [engine, gzipSync(engine, { level: 9 }), brotliCompressSync(engine)].map(({ length }) => (length / 1e6).toFixed(2));
console.log(`The engine is ${whole} MB: ${gzip} MB with gzip -9, and ${brotli} MB with brotli.`);

for (const [scale, seconds] of SIZES) {
  let [native, wasm] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    const run = JSON.parse(execFileSync(liveling, `run flock --threads 1 --scale ${scale} --for ${seconds}s --json`.split(" ")));
    const world = await load("flock", { scale });
    const start = performance.now();
    world.step(run.steps);
    wasm = Math.min(wasm, (1e6 * (performance.now() - start)) / run.steps / run.beings);
    native = Math.min(native, run.ns_per_being_step);
    if (world.hash() !== run.hash) throw new Error("the two did not do the same work");
    world.dispose();
  }
  const ratio = wasm / native;
  console.log(`${100 * scale} boids: ${native.toFixed(0)} ns natively and ${wasm.toFixed(0)} ns in wasm for a boid's step, ${ratio.toFixed(2)} times as long`);
  if (ratio > MAX_SLOWDOWN) process.exitCode = 1;
}
