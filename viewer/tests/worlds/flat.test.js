// Flat worlds in Chromium: drift's picture, pointer and dials, trails that fade, and a great crowd.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { settled, until } from "../harness.js";
import { serve, watch } from "../session.js";

/** Two pixels of drift's canvas to each of the page's. */
const SCREEN = { viewport: { width: 800, height: 450 }, deviceScaleFactor: 1 };

/** Saves a picture as a person would. Counts its pixels by colour, and finds the middle of the white. */
async function picture({ page }) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
  const bytes = await readFile(await download.path());
  return page.evaluate(async (base64) => {
    const png = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const image = await createImageBitmap(new Blob([png]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const seen = { reddened: 0, amber: 0, teal: 0, violet: 0, lines: 0, white: 0, x: 0, y: 0 };
    for (let at = 0; at < data.length / 4; at++) {
      const [red, green, blue] = data.subarray(4 * at);
      seen.reddened += red > 0;
      seen.amber += red > 120 && red > green && green > blue + 20;
      seen.teal += green > 100 && green > red + 50;
      seen.violet += blue > 55 && blue > red + 20 && red > green;
      seen.lines += red < 30 && blue > 50 && blue > 1.5 * green;
      if (red < 250 || green < 250 || blue < 250) continue;
      seen.white++;
      seen.x += (at % image.width - seen.x) / seen.white;
      seen.y += (Math.floor(at / image.width) - seen.y) / seen.white;
    }
    return seen;
  }, bytes.toString("base64"));
}

test("drift shows three hues over a grid, the pointer takes the signal, and a slider sets a dial", async (t) => {
  const server = await serve(t, "drift", "--paused");
  const tab = await watch(t, server, SCREEN);
  const seen = await picture(tab);
  assert.ok(seen.amber > 100 && seen.teal > 500 && seen.violet > 100, JSON.stringify(seen));
  assert.ok(seen.lines > 5000, JSON.stringify(seen));

  const before = tab.status.hash;
  await tab.page.mouse.move(120, 330);
  await until(() => tab.status.hash !== before);
  await settled(tab, (await server.step(2)).time);
  const { x, y } = await picture(tab);
  assert.ok(Math.hypot(x - 120, y - 330) < 25, `the signal is at ${x}, ${y}`);

  await tab.page.getByRole("button", { name: "Seed and dials" }).click();
  await tab.page.getByLabel("Fear of the signal").press("Home");
  await until(() => tab.panels.dials[4] === 0);
  assert.deepEqual(tab.errors, []);
});

test("a trail stays while the world is paused, then fades to nothing and leaves the grid", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "liveling-"));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(
    join(folder, "comet.toml"),
    `ground.canvas = ["640 px", "400 px"]
     look = { haze = "#000000", ground = "#000010", grid = { every = "20 px", colour = "#0040c0" }, trails = "2 s" }
     [kinds.comet]
     count = 1
     at = [50, 200]
     facing = [1, 0]
     glides = true
     top_speed = "150 px/s"
     start_speed = "150 px/s"
     body = { make = "glow", tint = "#ff8000", brightness = 0, trail = "if(time < 1 s, 4, 0)" }`,
  );
  const server = await serve(t, join(folder, "comet.toml"), "--paused");
  const tab = await watch(t, server, { deviceScaleFactor: 1 });
  const blank = await picture(tab);
  assert.ok(blank.reddened === 0 && blank.lines > 5000, JSON.stringify(blank));

  await settled(tab, (await server.step(0.9)).time);
  const laid = await picture(tab);
  assert.ok(laid.amber > 100, JSON.stringify(laid));
  await settled(tab);
  assert.deepEqual(await picture(tab), laid);

  for (const seconds of [0.7, 0.7, 0.7]) await settled(tab, (await server.step(seconds)).time);
  assert.deepEqual(await picture(tab), blank);
  assert.deepEqual(tab.errors, []);
});

test("a hundred thousand vehicles are drawn, and the wheel zooms in on them", async (t) => {
  const server = await serve(t, "drift", "--scale", "400", "--paused");
  const tab = await watch(t, server, SCREEN);
  const far = await picture(tab);
  assert.ok(far.teal > 10_000, JSON.stringify(far));

  await tab.page.mouse.move(400, 200);
  for (let turn = 0; turn < 6; turn++) await tab.page.mouse.wheel(0, -500);
  await until(() => tab.frame.camera.orbit.distance < 1000);
  await settled(tab);
  const near = await picture(tab);
  assert.ok(near.teal > 500 && near.teal < far.teal / 2, JSON.stringify(near));
  assert.deepEqual(tab.errors, []);
});

test("an SVG body is drawn, whole or as frames, and its script never runs", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "liveling-"));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(
    join(folder, "pair.svg"),
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20">
       <rect id="left" width="20" height="20" fill="#ff8000"/><rect x="20" width="20" height="20" fill="#00c0c0"/>
       <script>document.getElementById("left").setAttribute("fill", "#fff")</script>
     </svg>`,
  );
  await writeFile(
    join(folder, "world.toml"),
    `ground.canvas = ["640 px", "400 px"]
     look = { haze = "#000000", ground = "#000000" }
     kinds.moth.thing = true
     cast.whole = { kind = "moth", at = [200, 200], facing = [1, 0], body = { make = "image", file = "pair.svg", width = "100 px" } }
     cast.strip = { kind = "moth", at = [400, 200], body = { make = "image", file = "pair.svg", frames = 2, rate = 0 } }`,
  );
  const tab = await watch(t, await serve(t, folder, "--paused"), { deviceScaleFactor: 1 });
  const seen = await until(() => picture(tab).then((it) => it.amber > 2600 && it));
  const near = (count, wanted) => Math.abs(count - wanted) < 150;
  assert.ok(near(seen.amber, 50 * 50 + 20 * 20) && near(seen.teal, 50 * 50) && seen.white === 0, JSON.stringify(seen));
  assert.deepEqual(tab.errors, []);
});
