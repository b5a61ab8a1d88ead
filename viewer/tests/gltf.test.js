// Exported files, as the Khronos validator and three.js's own loader find them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Box3, Vector3 } from "three";
import { load } from "./gltf-model.js";

const folder = mkdtempSync(join(tmpdir(), "liveling-"));
after(() => rmSync(folder, { recursive: true }));

function exported(...args) {
  const file = join(folder, "out.glb");
  execFileSync(process.env.LIVELING, ["export", ...args, "-o", file]);
  return load(readFileSync(file));
}

/** The last frame of a loop is its first, and something moves in between. */
function assertLoops(model, clip) {
  const [start, between, end] = [0, 0.3, 0.99999].map((share) => model.skinAt(clip, share));
  const apart = (one, other) => Math.max(...one.map((point, index) => point.distanceTo(other[index])));
  assert.ok(apart(start, end) < 0.002, `${clip} jumps by ${apart(start, end)} m`);
  assert.ok(apart(start, between) > 0.002, `${clip} stands still`);
}

/** How fast a bone goes backward in the lowest third of its way, in metres a second. */
function treadSpeed(model, clip, bone) {
  const frames = 240;
  const seconds = model.clips[clip].duration / frames;
  const way = Array.from({ length: frames }, (_, frame) => {
    model.pose(clip, frame / frames);
    return bone.getWorldPosition(new Vector3());
  });
  const steps = way.slice(1).map((at, index) => ({ y: at.y, speed: (way[index].z - at.z) / seconds }));
  const lowest = steps.sort((a, b) => a.y - b.y).slice(0, frames / 3);
  return lowest.map((step) => step.speed).sort((a, b) => a - b)[frames / 6];
}

for (const [species, feet] of Object.entries({ crab: 6, pip: 2, wisp: 0, mumble: 4 })) {
  test(`an exported ${species} is valid, and its clips play`, async () => {
    const model = await exported("creature", species);
    assert.deepEqual(Object.keys(model.clips), ["idle", "walk", "run", "hop", "wave"]);
    for (const clip of Object.keys(model.clips)) assertLoops(model, clip);
    const lowest = (clip, share) => new Box3().setFromPoints(model.skinAt(clip, share)).min.y;
    assert.ok(lowest("hop", 0.475) > lowest("idle", 0) + 0.15);
    const soles = model.bones.filter((bone) => bone.name.startsWith("foot"));
    assert.equal(soles.length, feet);
    for (const sole of soles) assert.ok(Math.abs(treadSpeed(model, "walk", sole) - 0.8) < 0.02);
  });
}

test("an exported person is valid, stands on the ground facing +z, and has a face and four clips", async () => {
  const model = await exported("person", "tall_man");
  const at = (name) => model.scene.getObjectByName(name).getWorldPosition(new Vector3());
  const { min, max } = new Box3().setFromPoints(model.points());
  assert.ok(Math.abs(min.y) < 0.001 && Math.abs(max.y - 1.864) < 0.005, `${min.y} to ${max.y}`);
  assert.ok(at("leftEye").z > at("head").z && at("leftHand").x > 0 && at("rightToes").z > at("rightFoot").z);
  for (const part of ["eyes", "mouth", "shirt", "trousers", "boots"]) assert.ok(model.scene.getObjectByName(part), part);

  const { morphTargetDictionary: morphs, morphTargetInfluences: weights } = model.body;
  const prints = {};
  model.scene.traverse(({ geometry, morphTargetDictionary = {} }) => {
    for (const [name, index] of Object.entries(morphTargetDictionary)) {
      const shifts = geometry.morphAttributes.position[index].array;
      prints[name] = shifts.reduce((sum, part, place) => sum + part * place, prints[name] ?? 0);
    }
  });
  assert.ok(new Set(Object.values(prints).filter((print) => print !== 0)).size >= 50);
  const shut = model.points();
  weights[morphs.jawOpen] = 1;
  assert.ok(model.points().some((point, index) => point.y < shut[index].y - 0.015));
  weights[morphs.jawOpen] = 0;

  assert.deepEqual(Object.keys(model.clips), ["idle", "walk", "run", "wave"]);
  for (const clip of ["idle", "walk", "run"]) assertLoops(model, clip);
  assert.ok(Math.abs(treadSpeed(model, "walk", model.scene.getObjectByName("leftFoot")) - 1.3) < 0.05);
  model.pose("wave", 0.4);
  assert.ok(at("rightHand").y > at("rightUpperArm").y);
  assert.ok(weights[morphs.mouthSmileLeft] > 0.5);
});

test("a person in a skirt, with another file's clips, is valid too", async () => {
  const other = join(folder, "other.glb");
  execFileSync(process.env.LIVELING, ["export", "person", "tall_man", "-o", other]);
  // The same length of name leaves the file's layout as it is.
  writeFileSync(other, readFileSync(other, "latin1").replace('"wave"', '"hail"'), "latin1");
  const model = await exported("person", "--seed", "5", "--outfit", "summer", "--clips", other);
  model.pose("hail", 0.4);
  const [hand, arm] = ["rightHand", "rightUpperArm"].map((name) => model.scene.getObjectByName(name).getWorldPosition(new Vector3()));
  assert.ok(hand.y > arm.y);
});

const { LIVELING_SAMPLES } = process.env;

test("a person with the sample knight's clips is valid, and lies down", { skip: !LIVELING_SAMPLES && "needs LIVELING_SAMPLES" }, async () => {
  const model = await exported("person", "--seed", "5", "--outfit", "summer", "--clips", join(LIVELING_SAMPLES, "data/models/Knight.glb"));
  assertLoops(model, "Walking_A");
  assert.ok(new Box3().setFromPoints(model.skinAt("Lie_Idle", 0.5)).max.y < 0.8);
});
