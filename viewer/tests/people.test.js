// The fitting room.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Box3 } from "three";
import { launch, open, play, until } from "./harness.js";
import { load } from "./gltf-model.js";

const [server, browser] = await Promise.all([play("people", "--paused"), launch()]);
after(() => Promise.all([server.stop(), browser.close()]));

test("the dials make a person, who moves as asked and can be downloaded", async () => {
  const tab = await open(browser, server.address, { viewport: { width: 480, height: 360 }, reducedMotion: "reduce", noDraw: true });
  const { page } = tab;
  const choose = (group, name) => page.getByRole("radiogroup", { name: group }).getByRole("radio", { name }).check();

  await page.getByRole("slider", { name: "Stature" }).press("End");
  await page.getByRole("slider", { name: "Mass" }).press("End");
  await until(() => tab.panels.dials.includes(135));
  await page.getByRole("button", { name: "Reset Mass" }).click();
  await until(() => !tab.panels.dials.includes(135));
  await page.getByRole("tab", { name: "Build" }).press("ArrowLeft");
  await choose("Outfit", "summer");
  await choose("Lower", "#4f6a52");
  await choose("Pose", "walk");
  await until(() => tab.panels.dials.includes("walk"));
  await server.step(2);
  await server.command({ pause: true });
  await page.keyboard.press("Escape");
  await until(() => tab.panels.filmed?.activity === "walk");

  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download glTF" }).click();
  const download = await downloading;
  assert.equal(download.suggestedFilename(), "Your person.glb");
  const model = await load(readFileSync(await download.path()));
  assert.ok(Math.abs(new Box3().setFromPoints(model.points()).max.y - 2.05) < 0.005);
  const cloth = model.scene.getObjectByName("skirt").getObjectByProperty("isMesh", true).geometry.attributes.color;
  assert.ok(cloth.getY(0) > cloth.getX(0) && cloth.getY(0) > cloth.getZ(0), "the skirt is green");
  assert.ok(model.clips.wave);
  assert.deepEqual(tab.errors, []);
});
