// Pixel art in Chromium: hard pixels, layers, mirroring, frames, light and glow, and picking.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { settled, until } from "./harness.js";
import { serve, watch } from "./session.js";

/** Of the page's pixels to each of the canvas's. */
const ZOOM = 8;
const WORLD = `ground.canvas = ["80 px", "50 px"]
  [look]
  pixelated = true
  light = "if(time < 0.9 s, #ffffff, #000000)"
  scenery.wall = { at = [40, 25], body = { make = "pixels", picture = "wall", layer = -1 } }
  scenery.post = { at = [22, 20], body = { make = "pixels", picture = "post", layer = 1 } }
  [catalogues.pictures]
  wall = { columns = 80, rows = 50, inks = "#0000ff", paint = 1 }
  post = { inks = "#ffffff", drawing = "1" }
  arrow = { inks = ["#ff0000", "#00ff00"], drawing = "111112" }
  lamp = { inks = ["#ffff00", "#ff00ff"], glowing = [1, 2], drawing = ["1", "2"], rate = 1, once = true }
  [kinds.arrow]
  body = { make = "pixels", picture = "arrow" }
  [cast]
  east = { kind = "arrow", at = [23, 20], facing = [1, 1] }
  west = { kind = "arrow", at = [23, 30], facing = [-1, 1] }
  lamp = { kind = "arrow", at = [40, 25], body.picture = "lamp" }`;

/** Saves a picture, and gives the colours along one of the canvas's rows. Each must fill its square. */
async function row({ page }, y, from, count) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
  const base64 = (await readFile(await download.path())).toString("base64");
  const read = async ({ base64, y, from, count }) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const side = image.width / 80;
    return Array.from({ length: count }, (_, index) => {
      const { data } = context.getImageData((from + index) * side, y * side, side, side);
      const isOneColour = data.every((part, at) => Math.abs(part - data[at % 4]) < 4);
      return isOneColour ? [0, 1, 2].map((part) => (data[part] >> 4).toString(16)).join("") : "blurred";
    });
  };
  return (await page.evaluate(read, { base64, y, from, count })).join(" ");
}

test("pixel art is crisp, layered and mirrored, glows in the dark, and can be picked", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "liveling-"));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "art.toml"), WORLD);
  const server = await serve(t, join(folder, "art.toml"), "--paused");
  const tab = await watch(t, server, { viewport: { width: 80 * ZOOM, height: 50 * ZOOM }, deviceScaleFactor: 1 });
  // Without the controls, the canvas fills the window.
  await tab.page.locator(".controls, .ticker").evaluateAll((parts) => parts.forEach((part) => (part.hidden = true)));
  await settled(tab);
  assert.equal(await row(tab, 20, 19, 8), "00f f00 f00 fff f00 f00 0f0 00f");
  assert.equal(await row(tab, 30, 19, 8), "00f 0f0 f00 f00 f00 f00 f00 00f");
  assert.equal(await row(tab, 25, 39, 3), "00f ff0 00f");

  await settled(tab, (await server.step(1.5)).time);
  assert.equal(await row(tab, 20, 19, 3), "000 000 000");
  assert.equal(await row(tab, 25, 39, 3), "606 f0f 606");

  await tab.page.mouse.click(20.5 * ZOOM, 30.5 * ZOOM);
  await until(() => tab.panels.card);
  assert.match(JSON.stringify(tab.panels.card), /west/);
  assert.deepEqual(tab.errors, []);
});
