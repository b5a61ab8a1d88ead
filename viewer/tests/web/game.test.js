// The package in someone's game: its frame loop in Node, and `liveling/three` in the example game and the manual's.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Bone, Group } from "three";
import { build } from "vite";
import { balls } from "../art.js";
import { requiredEnv, until } from "../harness.js";
import { example, liveling, newProfile, pixels, run, serve, tempFolder } from "./hosting.js";

const [VIEWER, project] = [join(import.meta.dirname, "../.."), tempFolder()];
const write = (file, content) => writeFileSync(join(project, file), content);
write("package.json", '{"type": "module"}');
cpSync(requiredEnv("LIVELING_PACKAGE"), join(project, "node_modules/liveling"), { recursive: true });
for (const name of ["three", "@types", "vite"]) symlinkSync(join(VIEWER, "node_modules", name), join(project, "node_modules", name));
for (const folder of ["three", "worlds/courtyard"]) cpSync(join(VIEWER, "../examples", folder), join(project, folder), { recursive: true });
const [{ load, exportLevel }, { Beings }] = await Promise.all(["index", "three"].map((name) => import(pathToFileURL(join(project, `node_modules/liveling/dist/${name}.js`)))));
const COURTYARD = join(project, "worlds/courtyard");

const POND = {
  "world.toml": `host.functions.depth = { takes.at = "point", gives = "length", stand_in = "1 m" }
    host.steps.dive.takes.down = "length"
    kinds.duck = { top_speed = "2 m/s", derive.deep = "host.depth(self)", mind.ladder = ["feed"] }
    cast.ada = { kind = "duck", at = [5, 0] }
    activities.feed.steps = [{ host = "dive", with.down = "deep", else = { emit = "failed_to" } }, { emit = "up" }, { go = [15, 0], pace = 1 }]`,
};

test("a game's functions and steps run, and a step ends when its code does", async () => {
  const events = async (dive, then = () => {}) => {
    const world = await load(POND, { functions: { depth: ({ at }) => at[0] }, steps: { dive } });
    world.step(10);
    const early = world.events().map(({ event }) => event);
    await then();
    world.step(2);
    return [early, world.events().map(({ event }) => event)];
  };
  let resolve;
  const promise = new Promise((done) => (resolve = done));
  assert.deepEqual(await events(({ arguments: { down } }) => assert.equal(down, 5)), [["feed", "up"], []]);
  assert.deepEqual(await events(() => false), [["feed", "failed_to", "up"], []]);
  assert.deepEqual(await events(() => promise, () => (resolve(), promise)), [["feed"], ["up"]]);

  const world = await load(POND, { functions: { depth: () => world.hash() } });
  assert.throws(() => world.field(0, "deep"), /a function cannot call its world/);
  assert.equal(world.get(0).name, "ada");
  await assert.rejects(load(POND, { steps: { dvie() {} } }), { kind: "mistakes", message: /did you mean `dive`/ });
});

test("a game reports bodies, reads intents in bulk, rolls back, and can match on what is refused", async () => {
  const [world, out] = [await load(POND), new Float32Array(6)];
  world.report([{ being: 0, at: [5, 0, 0], heading: [1, 0, 0] }]);
  assert.equal(world.advance(0.2), 6);
  world.read("intent.velocity", [0, 9], out);
  assert.deepEqual([...out], [2, 0, 0, NaN, NaN, NaN]);
  assert.deepEqual([world.intent(0).goal, world.get(0).position, world.get(0).movement, world.explain(0).doing], [[15, 0, 0], [5, 0, 0], "moving", "feed"]);
  const hash = world.hash();
  world.checkpoint(3);
  world.step(9);
  world.rewind(3);
  assert.deepEqual([world.hash(), world.time, world.intent(9)], [hash, 0.2, null]);
  assert.throws(() => world.report([{ being: 9, at: [0, 0, 0] }]), { kind: "gone" });
  assert.throws(() => world.report([{ being: 0, at: [NaN, 0, 0] }]), { kind: "invalid" });
  assert.throws(() => world.read("dep", [0], out), { kind: "unknown_name" });
  assert.throws(() => world.read("position", [0, 0, 0], out), /room for 9/);
});

test("a headless load fetches no model that is only drawn, and its snapshot resumes with the models", async (t) => {
  mkdirSync(join(project, "art"));
  write("art/world.toml", 'kinds.pile = { count = 1, body = { make = "model", file = "balls.glb" } }');
  const server = await serve(t, project);
  const world = await load(`${server.address}art/world.toml`, { files: [] });
  await assert.rejects(load(`${server.address}art/`, { files: [], models: true }), /balls\.glb/);
  assert.equal(server.missed.length, 1);
  write("art/balls.glb", balls());
  const drawn = await load(join(project, "art"), { models: true, snapshot: world.save() });
  assert.deepEqual([drawn.hash(), drawn.view.figures([0, 0, 0], 100).length], [world.hash(), 1]);
});

test("a game's own skeleton walks, and an object is let go when its being leaves", async () => {
  const [world, root, bones] = [await load(COURTYARD), new Group(), {}];
  const add = (name, parent, ...at) => (bones[parent] ?? root).add((bones[name] = Object.assign(new Bone().translateX(at[0]).translateY(at[1]), { name })));
  [["Hips", "", 0, 95], ["Spine", "Hips", 0, 15], ["Chest", "Spine", 0, 20], ["Head", "Chest", 0, 30]].forEach((bone) => add(...bone));
  for (const [side, out] of [["Left", 1], ["Right", -1]]) {
    const limbs = [["UpperArm", "Chest", 20, 15], ["LowerArm", "UpperArm", 30, 0], ["Hand", "LowerArm", 25, 0], ["UpperLeg", "Hips", 10, -5], ["LowerLeg", "UpperLeg", 0, -42], ["Foot", "LowerLeg", 0, -42]];
    for (const [name, parent, x, y] of limbs) add(side + name, bones[parent] ? parent : side + parent, out * x, y);
  }
  root.scale.setScalar(0.01);
  const [beings, camera, [id], strides, gone] = [new Beings(world), new Group(), world.ids(), [], []];
  for (const other of world.ids()) beings.bind(other, new Group());
  beings.bind(id, root, { body: "posed" });
  for (let frame = 0; frame < 1200; frame++) {
    beings.update(1 / 60, camera);
    strides.push(root.worldToLocal(bones.LeftFoot.getWorldPosition(root.position.clone())));
  }
  assert.ok(strides.some(({ z }) => z > 15) && strides.some(({ z }) => z < -15) && strides.every(({ y }) => y > -2 && y < 50));
  assert.throws(() => beings.bind(id, new Group(), { body: "posed" }), /cannot pose this skeleton/);
  beings.bind(id, root, { driven: true });
  beings.addEventListener("gone", ({ object }) => gone.push(object));
  world.send({ action: "host.remove", being: id });
  beings.update(1 / 30);
  assert.deepEqual(gone, [root]);
});

test("the example fits the types, a misspelt input does not, and the package could be published", () => {
  write("inputs.ts", `import { load, type Input } from "liveling";
    const world = await load("meadow");
    world.send({ action: "host.add", kind: "crab", at: [1, 0, 2] });
    world.send({ action: "wave", visitor: "ann", to: 3 });
    world.send(JSON.parse("{}") as Input);
    // @ts-expect-error The action is misspelt.
    world.send({ action: "host.ad", kind: "crab" });
    // @ts-expect-error An argument is.
    world.send({ action: "host.add", kind: "crab", att: [1, 0, 2] });
    // @ts-expect-error It is no built-in, and has no visitor.
    world.send({ action: "dail", name: "pace", value: 2 });
    // @ts-expect-error It lacks its being.
    world.send({ action: "host.remove" });`);
  const flags = "--noEmit --strict --module esnext --moduleResolution bundler --target es2022 --lib es2022,dom --types vite/client --skipLibCheck inputs.ts three/main.ts";
  run(process.execPath, [join(VIEWER, "node_modules/typescript/bin/tsc"), ...flags.split(" ")], { cwd: project });
  assert.match(run("npm", ["publish", "--dry-run", "--offline", "--force", "--loglevel", "notice"], { cwd: requiredEnv("LIVELING_PACKAGE") }), /^\+ liveling@/m);
});

/** Builds a page of the project's with Vite, and opens it. Its script's exports are `game`. */
async function open(t, folder, script, profile) {
  write(`${folder}/entry.js`, `import * as game from "./${script}"; window.game = game;`);
  write(`${folder}/index.html`, readFileSync(join(project, "three/index.html"), "utf8").replace("main.ts", "entry.js"));
  await build({ root: join(project, folder), base: "./", configFile: false, logLevel: "error" });
  const viewer = await newProfile(t, { noDraw: false, ...profile });
  const page = await viewer.open((await serve(t, join(project, folder, "dist"))).address);
  await page.waitForFunction(() => window.game, null, { polling: 100 });
  return { page, errors: viewer.errors };
}

test("in the example, townsfolk go round the wall and tell of a theft, and the command line agrees", async (t) => {
  const { page, errors } = await open(t, "three", "main.ts", { viewport: { width: 1152, height: 648 }, deviceScaleFactor: 1 });
  await page.evaluate(() => {
    window.game.renderer.setAnimationLoop(null);
    window.told = [];
    window.game.beings.addEventListener("happen", ({ event, who, speech }) => window.told.push(event, `${speech?.text} ${window.game.world.get(who[0]).position[0] > 0}`));
  });
  const playUntil = (holds) => until(() => page.evaluate((holds) => {
    for (let frame = 0; frame < 300; frame++) {
      window.game.update(1 / 30);
      const inWall = window.game.world.beings().find(({ position: [x, , z] }) => Math.abs(x) < 0.4 && z < 3);
      if (inWall) throw new Error(`${inWall.name} is in the wall`);
      if (eval(holds)) return true;
    }
  }, holds));
  await page.keyboard.press("x");
  assert.equal(await page.locator("#help").textContent(), "Go up to the stall first.");
  await page.keyboard.down("ArrowUp");
  await playUntil("game.player.object.position.z < 2.4");
  await page.keyboard.up("ArrowUp");
  await page.keyboard.press("x");
  await playUntil("told.includes('alarm')");
  await page.evaluate(() => window.game.draw());
  assert.ok((await page.locator(".bubble").allTextContents()).includes("Stop, thief!"));
  assert.equal(await page.evaluate(() => window.game.beings.children.length), 8);
  await page.screenshot({ path: join(requiredEnv("LIVELING_PACKAGE"), "../three.png") });
  await playUntil("game.world.intent(game.guard.id).actions.length");
  await page.waitForFunction(() => !window.game.world.intent(window.game.guard.id).actions.length, null, { polling: 100 });
  await playUntil("told.includes('rang')");

  const end = await page.evaluate(() => {
    const { world, guard, solidLevel } = window.game;
    return { told: window.told, level: solidLevel, memories: world.memories(guard.id), inputs: world.recording(), time: world.time, hash: world.hash() };
  });
  assert.ok(end.told.includes("I saw You steal an apple! true"));
  assert.ok(end.memories.some(({ text, tellers }) => text === "You stole from the stall." && tellers.length === 1));
  write("worlds/courtyard/level.glb", await exportLevel(end.level));
  write("game.jsonl", end.inputs);
  assert.equal(JSON.parse(liveling("run", COURTYARD, "--inputs", join(project, "game.jsonl"), "--for", `${end.time}s`, "--json")).hash, end.hash);
  assert.deepEqual(errors, []);
});

test("the manual's page for three.js gives a scene with people in it", async (t) => {
  mkdirSync(join(project, "mine"));
  write("mine/world.toml", example("toml", "kinds.", "threejs.md"));
  write("mine/main.js", `${example("js", "new Beings", "threejs.md")}\nexport { beings, renderer };`);
  const { page, errors } = await open(t, "mine", "main.js", { deviceScaleFactor: 1 });
  await page.waitForFunction(() => window.game.beings.children.length === 5, null, { polling: 100 });
  assert.ok(new Set(await pixels(page, await page.screenshot())).size > 200);
  assert.deepEqual(errors, []);
});
