// A face in Chromium: a field weighs its morphs, and the viewer draws them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { settled } from "./harness.js";
import { serve, watch } from "./session.js";

/** How many pixels have the colour of the sitter's irises. */
async function green({ page }) {
  const shot = await page.locator("canvas").first().screenshot();
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    return data.filter((part, at) => at % 4 === 1 && part > 1.6 * Math.max(data[at - 1], data[at + 1], 40)).length;
  }, shot.toString("base64"));
}

test("a person's eyes show until a field shuts their lids", async (t) => {
  const server = await serve(t, new URL("sitter", import.meta.url).pathname, "--paused");
  const tab = await watch(t, server, { deviceScaleFactor: 1 });
  await settled(tab, (await server.step(1)).time);
  assert.ok((await green(tab)) > 4);
  await settled(tab, (await server.step(3)).time);
  assert.equal(await green(tab), 0);
  assert.deepEqual(tab.errors, []);
});
