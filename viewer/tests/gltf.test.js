// Exported files, as the Khronos validator and three.js's own loader find them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Box3, Vector3 } from "three";
import { load } from "./puppet.js";

const folder = mkdtempSync(join(tmpdir(), "liveling-"));
after(() => rmSync(folder, { recursive: true }));

function exported(...args) {
  const file = join(folder, "out.glb");
  execFileSync(process.env.LIVELING, ["export", ...args, "-o", file]);
  return load(readFileSync(file));
}

/** The last frame of a loop is its first, and something moves in between. */
function assertLoops(puppet, clip) {
  const [start, between, end] = [0, 0.3, 0.99999].map((share) => puppet.skinAt(clip, share));
  const apart = (one, other) => Math.max(...one.map((point, index) => point.distanceTo(other[index])));
  assert.ok(apart(start, end) < 0.002, `${clip} jumps by ${apart(start, end)} m`);
  assert.ok(apart(start, between) > 0.002, `${clip} stands still`);
}

/** How fast a bone goes backward in the lowest third of its way, in metres a second. */
function treadSpeed(puppet, clip, bone) {
  const frames = 240;
  const seconds = puppet.clips[clip].duration / frames;
  const way = Array.from({ length: frames }, (_, frame) => {
    puppet.pose(clip, frame / frames);
    return bone.getWorldPosition(new Vector3());
  });
  const steps = way.slice(1).map((at, index) => ({ y: at.y, speed: (way[index].z - at.z) / seconds }));
  const lowest = steps.sort((a, b) => a.y - b.y).slice(0, frames / 3);
  return lowest.map((step) => step.speed).sort((a, b) => a - b)[frames / 6];
}

for (const [species, feet] of Object.entries({ crab: 6, pip: 2, wisp: 0, mumble: 4 })) {
  test(`an exported ${species} is valid, and its clips play`, async () => {
    const puppet = await exported("creature", species);
    assert.deepEqual(Object.keys(puppet.clips), ["idle", "walk", "run", "hop", "wave"]);
    for (const clip of Object.keys(puppet.clips)) assertLoops(puppet, clip);
    const lowest = (clip, share) => new Box3().setFromPoints(puppet.skinAt(clip, share)).min.y;
    assert.ok(lowest("hop", 0.475) > lowest("idle", 0) + 0.15);
    const soles = puppet.bones.filter((bone) => bone.name.startsWith("foot"));
    assert.equal(soles.length, feet);
    for (const sole of soles) assert.ok(Math.abs(treadSpeed(puppet, "walk", sole) - 0.8) < 0.02);
  });
}
