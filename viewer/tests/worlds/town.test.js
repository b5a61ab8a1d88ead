// A player in the town, and speech bubbles.

import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DATA, settled, until } from "../harness.js";
import { overflowing, serve, watch } from "../session.js";

/** Steps the world a second at a time until something holds. */
async function stepUntil(server, tab, holds, seconds) {
  for (let second = 0; second < seconds; second++) {
    const { time } = await server.step(1);
    await until(() => tab.frame.time >= time);
    if (await holds()) return;
  }
  assert.fail(`it never held that ${holds}`);
}

/** Walks by the keys, with the camera to the south, until the player is near a point. */
async function walkTo(server, tab, goal, within) {
  for (let tries = 0; tries < 80; tries++) {
    const { target, yaw } = tab.frame.camera.orbit;
    const [east, south] = [goal[0] - target[0], goal[1] - target[2]];
    if (Math.hypot(east, south) < within) return;
    const eighth = Math.round((Math.atan2(east, -south) + yaw) / (Math.PI / 4));
    const keys = [...["w", "wd", "d", "sd", "s", "sa", "a", "wa"][((eighth % 8) + 8) % 8]];
    for (const key of keys) await tab.page.keyboard.down(key);
    await tab.page.evaluate(async () => [await new Promise(requestAnimationFrame), await new Promise(requestAnimationFrame)]);
    const { time } = await server.step(0.5);
    await until(() => tab.frame.time >= time);
    for (const key of keys) await tab.page.keyboard.up(key);
  }
  assert.fail(`the player never got to ${goal}`);
}

test("a player talks, buys bread, steals before a witness and is arrested, and is spoken of after a restart", async (t) => {
  const save = join(mkdtempSync(join(DATA, "town-")), "town.save");
  const server = await serve(t, "town", "--paused", "--save", save);
  await server.step(30);
  const tab = await watch(t, server, { noDraw: true });
  const [told, said] = [(text) => tab.events.some((it) => it.text.includes(text)), () => tab.page.getByRole("log", { name: "What is said" }).textContent()];
  const press = async (key) => {
    const before = tab.answers.length;
    await tab.page.keyboard.press(key);
    await until(() => tab.answers.length > before);
    return tab.answers.at(-1).refusal;
  };

  assert.equal(await press("b"), "Go up to the bread stall first.");
  await walkTo(server, tab, [-6.9, 5.7], 0.5);
  await stepUntil(server, tab, async () => (await press("t")) === null, 30);
  // Whoever is nearest answers: the stall's keeper, or someone who passes.
  await stepUntil(server, tab, async () => /Bread's a coin a loaf|A new face!/.test(await said()), 15);
  assert.equal(await press("b"), null);
  await stepUntil(server, tab, () => told("Visitor 1 buys a loaf."), 2);
  assert.equal(await press("x"), null);
  await stepUntil(server, tab, () => tab.events.some((it) => it.event === "arrest"), 120);
  await stepUntil(server, tab, async () => (await said()).includes("You're under arrest"), 10);
  assert.deepEqual(tab.errors, []);

  await server.stop();
  const again = await serve(t, "town", "--paused", "--save", save, "--port", new URL(server.address).port);
  await tab.page.reload();
  await tab.page.locator(".app[data-state=live]").waitFor();
  await settled(tab);
  await walkTo(again, tab, [-6.9, 5.7], 0.5);
  const speaksOfIt = async () => {
    if (Math.round(tab.frame.time) % 8 === 0) await press("t");
    return /steal|stole|thief|robb|what you did/.test(await said());
  };
  await stepUntil(again, tab, speaksOfIt, 90);
});

test("a bubble is text in any script and the viewer's language, stays on the screen and goes when its line is over", async (t) => {
  const folder = mkdtempSync(join(DATA, "lines-"));
  const line = "<b>שלום</b> & {self}!";
  writeFileSync(join(folder, "ja.po"), `msgctxt "hello.loud"\nmsgid "${line}"\nmsgstr "{self}、こんにちは"\n`);
  writeFileSync(
    join(folder, "world.toml"),
    `translations.ja = "ja.po"
    ground.radius = "2 m"
    kinds.rock = { count = 2, at = "[0.2 m * index, 0 m]", names = ["<i>李</i>", "Ω"], body.make = "stone" }
    on.greets = { who = "rocks", event = "created", steps = [{ say = "hello" }] }
    lines.hello.loud = "${line}"`,
  );
  const server = await serve(t, folder, "--paused");
  await server.step(0.5);
  const english = await watch(t, server, { viewport: { width: 360, height: 500 } });
  const japanese = await watch(t, server, { locale: "ja-JP" });
  const bubbles = (tab) => tab.page.locator(".bubbles p:not(.unseen)");
  const texts = async (tab) => (await bubbles(tab).locator("span").allTextContents()).sort();
  assert.deepEqual(await texts(english), ["<b>שלום</b> & <i>李</i>!", "<b>שלום</b> & Ω!"]);
  assert.deepEqual(await texts(japanese), ["<i>李</i>、こんにちは", "Ω、こんにちは"]);
  assert.deepEqual(await overflowing(english.page, ".bubbles p"), []);
  const [one, other] = await Promise.all((await bubbles(english).all()).map((it) => it.boundingBox()));
  assert.ok(one.y + one.height <= other.y || other.y + other.height <= one.y, "one stands over the other");
  await server.step(3);
  await until(async () => (await bubbles(english).count()) === 0);
});
