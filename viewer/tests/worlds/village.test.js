// Visitors in the village, each in a page of their own.

import assert from "node:assert/strict";
import { test } from "node:test";
import WebSocket from "ws";
import { header, settled, until } from "../harness.js";
import { serve, visit } from "../session.js";
import { source } from "../source.js";

const { readFrame } = await source("frame.ts");
const { FigureReader } = await source("render/3d/figure-reader.ts");
const { SpringArm } = await source("render/3d/spring-arm.ts");

/** Where the right forearm's matrix starts among a person's bones. */
const FOREARM = 12 * 12;
/** By eighths of a turn, clockwise from straight ahead. */
const KEYS = ["w", "wd", "d", "sd", "s", "sa", "a", "wa"];

const apart = (one, other) => Math.hypot(one[0] - other[0], one[2] - other[2]);
/** At rest the forearm points down and out, and in a wave it points up. */
const waves = ({ bones }) => -(bones[FOREARM + 1] + bones[FOREARM + 4]) * Math.SQRT1_2 > 0.3;

/** The village is slow to draw in software, so its canvas is hidden but for a `picture`. */
function hideCanvas() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(".screen:not(.shown) { display: none } .app:has(.shown) > :not(.screen) { opacity: 0 }");
  document.adoptedStyleSheets = [sheet];
}

async function picture(tab) {
  const canvas = tab.page.locator(".screen");
  await settled(tab);
  await canvas.evaluate((it) => it.classList.add("shown"));
  await settled(tab);
  const taken = await tab.page.screenshot({ animations: "disabled" });
  await canvas.evaluate((it) => it.classList.remove("shown"));
  return taken;
}

/** A page with a body, whose figures are read by the viewer's own code from the bytes that it gets. */
async function arrive(t, server, options) {
  let [reader, figures, staging] = [];
  const onFrame = (payload) => {
    const frame = readFrame(new Uint8Array(payload).buffer);
    if (frame.page) reader = new FigureReader();
    figures = reader.read(frame.sections[frame.bodies]);
    if (frame.scenery === null) return;
    const bytes = Buffer.from(frame.sections[frame.scenery]);
    staging = JSON.parse(bytes.subarray(4, 4 + bytes.readUInt32LE(0)));
  };
  const tab = await visit(t, server, { viewport: { width: 480, height: 320 }, deviceScaleFactor: 0.3, onFrame, script: hideCanvas, ...options });
  await until(() => figures?.has(tab.frame.camera.subject));
  const id = tab.frame.camera.subject;
  return Object.assign(tab, { id, staging, sees: (who) => figures.get(who), place: () => figures.get(id).position });
}

/** Does something that sends an action, and waits until the world has it. */
async function act(tab, deed) {
  const answered = tab.answers.length;
  await deed();
  await until(() => tab.answers.length > answered);
  assert.equal(tab.answers.at(-1).refusal, null);
}

async function village(t) {
  const server = await serve(t, "village", "--seed", "1", "--paused");
  const tabs = [];
  // The owner watches the plan, and steps the world.
  const owner = new WebSocket(`${server.address.replace("http", "ws")}worlds/village/socket`);
  t.after(() => owner.terminate());
  const world = { steps: 0 };
  owner.on("open", () => owner.send(JSON.stringify({ view: { plan: true } })));
  owner.on("message", (bytes) => {
    const { time, panels, status } = header(bytes);
    if (panels?.plan) Object.assign(world, { time, marks: panels.plan.marks });
    if (status) world.hash = status.hash;
    owner.send(JSON.stringify({ ready: 1 }));
  });
  await until(() => world.marks);
  return {
    world,
    arrive: async (options) => tabs[tabs.push(await arrive(t, server, options)) - 1],
    async pass(seconds) {
      const step = Math.round(seconds * 30);
      world.steps += step;
      owner.send(JSON.stringify({ host: { step } }));
      const isThere = ({ time }) => Math.round(time * 30) === world.steps;
      await until(() => isThere(world) && tabs.every((tab) => isThere(tab.frame)));
    },
    /** Someone on the plan, by name or id. */
    find(who) {
      const { id, at } = world.marks.find(({ id, name }) => who === id || who === name);
      return { id, at: [at[0], 0, at[1]] };
    },
  };
}

/** Holds the keys that lead most nearly to a place while `during` runs. */
async function toward(tab, [x, , z], shift, during) {
  const [east, , south] = tab.place();
  const clockwise = Math.atan2(x - east, south - z) + tab.frame.camera.orbit.yaw;
  const keys = [...KEYS.at(Math.round(clockwise / (Math.PI / 4)) % 8), ...(shift ? ["Shift"] : [])];
  for (const key of keys) await act(tab, () => tab.page.keyboard.down(key));
  await during();
  for (const key of keys.toReversed()) await act(tab, () => tab.page.keyboard.up(key));
}

test("two visitors walk and wave, and the villagers answer", async (t) => {
  const { arrive, pass, find } = await village(t);
  const ann = await arrive();
  // Her picture stands still, so that only his coming can change it.
  await settled(ann);
  const bo = await arrive();
  const hail = (tab) => act(tab, () => tab.page.keyboard.press("h"));
  const hails = (tab, who) => tab.events.filter((line) => line.event === "hail" && line.who === who).length;
  const gap = (one, other) => apart(find(one).at, find(other).at);
  const run = async (tab, to, within) => {
    for (let leg = 0; apart(tab.place(), to()) > within; leg++) {
      assert.ok(leg < 12, `it never got from ${tab.place()} to ${to()}`);
      await toward(tab, to(), true, () => pass(Math.max(0.5, (apart(tab.place(), to()) - within) / 3.2)));
    }
  };
  await until(() => ann.sees(bo.id) && bo.sees(ann.id));
  assert.notEqual(ann.sees(ann.id).mesh, ann.sees(bo.id).mesh);
  await pass(0.1);

  // The morphs of a smile are those that come and stay with a hail.
  let smiling;
  const smiles = ({ morphs }) => smiling.every((index) => morphs[index] > 0.3);

  await t.test("each sees the other walk and wave", async () => {
    for (const [one, other, side] of [[ann, bo, -9], [bo, ann, 9]]) {
      const [start, resting] = [other.sees(one.id).position, other.sees(one.id)];
      assert.ok(!waves(resting));
      await hail(one);
      await toward(one, [start[0] + 9, 0, start[2] + side], false, () => pass(1.5));
      const seen = other.sees(one.id);
      assert.ok(apart(seen.position, start) > 1 && apart(seen.position, start) < 2.2, `${seen.position}`);
      assert.ok(waves(seen));
      const raised = [...seen.morphs.keys()].filter((index) => seen.morphs[index] > resting.morphs[index] + 0.45);
      smiling = raised.filter((index) => smiling?.includes(index) ?? true);
      await pass(2.5);
      assert.ok(!waves(other.sees(one.id)) && !smiles(other.sees(one.id)));
    }
    assert.ok(smiling.length >= 2);
  });

  await t.test("the follower goes with whoever is nearest", async () => {
    const isWith = (one, other) => Math.abs(gap("follower", one.id) - 6) < 1 && gap("follower", other.id) > 8;
    const gaps = () => JSON.stringify(["follower", ann.id, bo.id].map((who) => find(who).at));
    await run(bo, () => [-12, 0, 353], 1.5);
    await run(ann, () => [-30, 0, 333], 1.5);
    await pass(10);
    assert.ok(isWith(ann, bo), gaps());
    await run(bo, () => find("follower").at, 4.5);
    await run(ann, () => [-41, 0, 332], 1.5);
    const met = find("follower").at;
    await toward(bo, [-20, 0, 356], false, () => pass(8));
    await pass(6);
    assert.ok(isWith(bo, ann) && apart(find("follower").at, met) > 4, gaps());
  });

  await t.test("a villager within 4 m smiles back, and one further off does not", async () => {
    const { id } = find("follower");
    const tab = gap(id, ann.id) < gap(id, bo.id) ? ann : bo;
    assert.ok(gap(id, tab.id) > 4);
    await hail(tab);
    await pass(1);
    assert.ok(smiles(tab.sees(tab.id)) && !smiles(tab.sees(id)));
    await pass(2.2);
    await run(tab, () => find(id).at, 3);
    await hail(tab);
    await pass(0.1);
    assert.ok(gap(id, tab.id) < 4);
    await pass(0.6);
    assert.ok(smiles(tab.sees(id)) && !waves(tab.sees(id)));
  });

  await t.test("a villager hails of its own accord", async () => {
    const { id } = find("round");
    await run(ann, () => [-14, 0, 342], 1.5);
    const before = hails(ann, id);
    for (let second = 0; hails(ann, id) === before; second += 2) {
      assert.ok(second < 300);
      await pass(2);
    }
    if (!waves(ann.sees(id))) await pass(0.4);
    assert.ok(waves(ann.sees(id)));
  });

  await t.test("a second H during a wave changes nothing, and a page that joins sees the rest of it", async () => {
    await run(bo, () => ann.place(), 5);
    const before = hails(bo, ann.id);
    await hail(ann);
    await pass(1.5);
    await ann.page.keyboard.press("h");
    await ann.page.getByText("Hail: that cannot be done just now.").waitFor();
    const late = await arrive();
    await until(() => late.sees(ann.id));
    assert.ok(waves(late.sees(ann.id)) && smiles(late.sees(ann.id)));
    await pass(0.8);
    assert.ok(waves(late.sees(ann.id)) && waves(bo.sees(ann.id)));
    // A wave that had begun again would still be up.
    await pass(0.8);
    assert.ok(!waves(late.sees(ann.id)) && !waves(bo.sees(ann.id)));
    assert.equal(hails(bo, ann.id), before + 1);
    assert.deepEqual(late.errors, []);
  });

  assert.deepEqual([...ann.errors, ...bo.errors], []);
});

test("on a phone the stick walks, a lost focus stops, and a reload keeps the body", async (t) => {
  const { arrive, pass, world } = await village(t);
  const tab = await arrive({ viewport: { width: 360, height: 640 }, deviceScaleFactor: 0.25, hasTouch: true, isMobile: true });
  const { page } = tab;
  const covers = async (seconds) => {
    await pass(0.7);
    const from = tab.place();
    await pass(seconds);
    return apart(from, tab.place()) / seconds;
  };
  const { x, y, width } = await page.locator(".stick").boundingBox();
  const fingers = await page.context().newCDPSession(page);
  const touch = (type, up) => {
    const touchPoints = up ? [{ x: x + width / 2, y: y + ((1 - up) * width) / 2 }] : [];
    return act(tab, () => fingers.send("Input.dispatchTouchEvent", { type, touchPoints }));
  };
  const start = tab.place();
  await touch("touchStart", 0.7);
  assert.ok(Math.abs((await covers(0.5)) - 1.3) < 0.2);
  await touch("touchMove", 1.2);
  assert.ok((await covers(0.5)) > 2.8);
  assert.ok(tab.place()[0] > start[0] + 3, "forward is away from the camera, which looks east");
  await touch("touchEnd");
  assert.equal(await covers(0.5), 0);

  await act(tab, () => page.keyboard.down("ArrowDown"));
  assert.ok((await covers(0.5)) > 1);
  await act(tab, () => page.evaluate(() => dispatchEvent(new Event("blur"))));
  assert.equal(await covers(0.5), 0);

  await t.test("each effect changes the picture and leaves the hash alone", async () => {
    await page.keyboard.press("o");
    const { hash } = world;
    let before = await picture(tab);
    for (const name of ["Footprints", "Shadows", "Navigation mesh and routes"]) {
      await page.getByRole("switch", { name }).click();
      const after = await picture(tab);
      assert.ok(!before.equals(after), name);
      before = after;
    }
    for (const name of ["Sound of footsteps", "Hair and skirts", "Feet and hands"]) await page.getByRole("switch", { name }).click();
    await settled(tab);
    assert.ok(hash && world.hash === hash);
  });

  await t.test("the camera stays on the visitor's side of the cottage's walls and roof", async () => {
    const { Vector3 } = await import("three");
    const [springArm, floor] = [new SpringArm(tab.staging.barriers), Math.min(...tab.staging.barriers.filter(({ centre }) => apart(centre, [-4, 0, 338]) < 5).map(({ centre, half }) => centre[1] - half[1]))];
    for (let turn = 0; turn < 200; turn++) {
      const target = new Vector3(-7.5 + (turn % 8), floor + 1.5, 335.5 + (turn % 5));
      const eye = new Vector3().setFromSphericalCoords(9, 0.1 + (turn % 7) * 0.2, turn * 2.4).add(target);
      springArm.shorten(eye, target, null);
      const indoors = Math.abs(eye.x + 4) < 3.8 && Math.abs(eye.z - 338) < 2.8 && eye.y < floor + 2.65;
      const across = target.x + ((eye.x - target.x) * (341 - target.z)) / (eye.z - target.z);
      assert.ok(indoors || (eye.z > 340.8 && Math.abs(across + 4) < 0.7), `${eye.toArray()}`);
    }
  });

  const last = tab.frame;
  await page.reload();
  await until(() => tab.frame !== last && tab.frame.camera.subject !== null);
  assert.equal(tab.frame.camera.subject, tab.id);
  assert.deepEqual(tab.errors, []);
});
