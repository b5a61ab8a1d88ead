// Times a step of 1,000 townsfolk, alone and with `liveling/three` keeping an object for each. It draws nothing.
//
// Usage: node package/overhead.js PACKAGE

import { cpSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Object3D } from "three";

const STEPS = 900;

// From there it finds the viewer's three.js.
const copy = resolve(import.meta.dirname, "../node_modules/.cache/liveling-three.mjs");
cpSync(resolve(process.argv[2], "dist/three.js"), copy);
const [{ load }, { Beings }] = await Promise.all([resolve(process.argv[2], "dist/index.js"), copy].map((file) => import(pathToFileURL(file))));

const [a, b, c, d] = [[-60, 0, -60], [-60, 0, 60], [60, 0, 60], [60, 0, -60]];
const level = { triangles: [a, b, c, a, c, d].flat(), markers: ["stall", "bell", "gate"].map((name) => ({ name, at: [0, 0, 0] })) };
const files = { "world.toml": readFileSync(resolve(import.meta.dirname, "../../examples/worlds/courtyard/world.toml")) };
const [alone, world] = await Promise.all([0, 1].map(() => load(files, { level, dials: { folk: 999, spread: 55 } })));
const beings = new Beings(world);
for (const id of world.ids()) beings.bind(id, new Object3D());

let [bare, whole] = [0, 0];
// Thirty steps in one call leave out the cost of the call. The first rounds warm up.
for (let step = -300; step < STEPS; step += 30) {
  const start = performance.now();
  alone.step(30);
  const middle = performance.now();
  for (let frame = 0; frame < 30; frame++) beings.update(1 / 30);
  if (step >= 0) [bare, whole] = [bare + middle - start, whole + performance.now() - middle];
}
if (alone.hash() !== world.hash()) throw new Error("the two did other work");
const [step, frame] = [bare, whole].map((total) => ((1000 * total) / STEPS).toFixed(0));
console.log(`three.js: ${step} µs for the step, ${frame} µs for the frame, which adds ${(100 * (whole / bare - 1)).toFixed(0)}%`);
