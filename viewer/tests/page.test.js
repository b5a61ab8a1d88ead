// The meadow in Chromium: the picture, the camera, and several tabs at once.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { launch, open, settled, until } from "./harness.js";
import { serve, visit, watch } from "./session.js";

const MEADOW = ["meadow", "--seed", "7", "--paused"];
const NO_DRAW = { noDraw: true };

/** Saves a picture as a person would. Gives its bytes, and counts its colours and dark pixels. */
async function picture({ page }) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
  const bytes = await readFile(await download.path());
  const counts = await page.evaluate(async (base64) => {
    const png = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const image = await createImageBitmap(new Blob([png]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    let dark = 0;
    for (let at = 0; at < data.length; at += 4) dark += data[at] + data[at + 1] + data[at + 2] < 480;
    return { colours: new Set(new Uint32Array(data.buffer)).size, dark };
  }, bytes.toString("base64"));
  return { ...counts, bytes };
}

async function drag({ page }) {
  await page.mouse.move(250, 150);
  await page.mouse.down();
  await page.mouse.move(350, 170, { steps: 3 });
  await page.mouse.up();
}

test("the scene is drawn, with no error and nothing from another host", async (t) => {
  const server = await serve(t, ...MEADOW);
  const tab = await visit(t, server, { deviceScaleFactor: 1, reducedMotion: "no-preference" });
  await until(() => tab.frame);
  await settled(tab, (await server.step(8)).time);
  const first = await picture(tab);
  assert.ok(first.colours > 500 && first.dark > 300, `${first.colours} colours, ${first.dark} dark`);
  await settled(tab, (await server.step(1)).time);
  assert.notDeepEqual((await picture(tab)).bytes, first.bytes);
  assert.deepEqual(tab.errors, []);
  assert.deepEqual([...tab.hosts], [new URL(server.address).host]);
});

test("a drag takes the camera, and the director returns after 28 s", async (t) => {
  const server = await serve(t, ...MEADOW);
  const tab = await watch(t, server, NO_DRAW);
  const { yaw } = tab.frame.camera.orbit;
  await drag(tab);
  await until(() => tab.frame.camera.operator === "viewer");
  await settled(tab);
  const { orbit } = tab.frame.camera;
  assert.ok(Math.sin(yaw - orbit.yaw) > 0.5, `from ${yaw} to ${orbit.yaw}`);
  await tab.page.getByRole("button", { name: "Back to the director" }).waitFor();

  await settled(tab, (await server.step(27.5)).time);
  assert.deepEqual([tab.frame.camera.operator, tab.frame.camera.orbit], ["viewer", orbit]);
  await settled(tab, (await server.step(1)).time);
  assert.equal(tab.frame.camera.operator, "director");
  await tab.page.getByRole("button", { name: "Back to the director" }).waitFor({ state: "hidden" });
});

test("a scroll and the keys take the camera too, and Escape gives it back", async (t) => {
  const tab = await watch(t, await serve(t, ...MEADOW), NO_DRAW);
  const { distance, yaw } = tab.frame.camera.orbit;
  await tab.page.mouse.move(320, 150);
  await tab.page.mouse.wheel(0, 300);
  await until(() => tab.frame.camera.orbit.distance > 1.2 * distance);
  await tab.page.keyboard.press("ArrowRight");
  await until(() => tab.frame.camera.orbit.yaw > yaw + 0.1);
  assert.equal(tab.frame.camera.operator, "viewer");
  await tab.page.keyboard.press("Escape");
  await until(() => tab.frame.camera.operator === "director");
});

test("a click follows a creature and shows its card", async (t) => {
  const server = await serve(t, ...MEADOW);
  const tab = await watch(t, server, NO_DRAW);
  // N puts a creature in the middle of the picture. Panning away and back lets go of it there.
  await tab.page.keyboard.press("n");
  await tab.page.getByRole("button", { name: "Close card" }).click();
  for (const way of ["Left", "Right"]) await tab.page.keyboard.press(`Shift+Arrow${way}`);
  await until(() => tab.frame.camera.operator === "viewer" && tab.frame.selected === null);
  await settled(tab);

  await tab.page.mouse.click(320, 200);
  await until(() => tab.frame.camera.operator === "follower");
  const id = tab.frame.camera.subject;
  await tab.page.locator(".card", { hasText: "boldness" }).waitFor();
  await tab.page.keyboard.press("m");
  await until(() => tab.panels.plan);
  await settled(tab, (await server.step(25)).time);
  const { name, at } = tab.panels.plan.marks.find((mark) => mark.id === id);
  assert.equal(await tab.page.locator(".card .name").textContent(), name);
  await until(() => {
    const [x, , z] = tab.frame.camera.orbit.target;
    return Math.hypot(x - at[0], z - at[1]) < 0.1;
  });
});

test("two tabs see the same world, and their plans label what it does", async (t) => {
  const server = await serve(t, ...MEADOW);
  const tabs = [await watch(t, server, NO_DRAW), await watch(t, server, NO_DRAW)];
  await drag(tabs[1]);
  const { time } = await server.step(90);
  const seen = [];
  for (const tab of tabs) {
    await tab.page.keyboard.press("m");
    await until(() => tab.panels.plan);
    await settled(tab, time);
    const { marks, scenes } = tab.panels.plan;
    const labels = await tab.page.locator(".plan .beings text").allTextContents();
    const activities = marks.flatMap(({ activity }) => activity?.replaceAll("_", " ") ?? []);
    assert.deepEqual(labels.toSorted(), activities.toSorted());
    assert.equal(labels.length, 24);
    assert.equal(await tab.page.locator(".plan .scenes polygon").count(), scenes.length);
    const ticker = await tab.page.getByRole("log", { name: "What is happening" }).locator("li:not(.quiet)").allTextContents();
    const counters = await tab.page.locator(".counters").textContent();
    assert.match(counters, /^loose\d+hoarded\d+stolen\d+$/);
    assert.ok(ticker.length > 10);
    seen.push({ marks, counters, ticker: ticker.slice(-10) });
  }
  assert.deepEqual(seen[0], seen[1]);
});

test("a tab that stops reading slows nobody, and misses no event", async (t) => {
  const server = await serve(t, ...MEADOW);
  const [frozen, lively] = [await watch(t, server, NO_DRAW), await watch(t, server, NO_DRAW)];
  const debug = await frozen.page.context().newCDPSession(frozen.page);
  await debug.send("Debugger.enable");
  await Promise.all([
    new Promise((resolve) => debug.once("Debugger.paused", resolve)),
    debug.send("Debugger.pause"),
  ]);

  await lively.page.getByRole("button", { name: "Play" }).click();
  await until(() => lively.frame.time > 3);
  const { time } = await server.step(120);
  await settled(lively, time);
  assert.ok(frozen.frame.time < 3);

  await debug.send("Debugger.resume");
  await settled(frozen, time);
  const told = (tab) => tab.events.filter((event) => !event.quiet).map((event) => event.text);
  assert.ok(told(lively).length > 10);
  assert.deepEqual(told(frozen), told(lively));
});

test("the page says when the server is gone, and finds it again", async (t) => {
  const server = await serve(t, ...MEADOW);
  const tab = await watch(t, server, NO_DRAW);
  await server.stop();
  await tab.page.getByText("Disconnected").waitFor();
  await serve(t, "meadow", "--seed", "8", "--paused", "--port", new URL(server.address).port);
  await tab.page.getByText("Disconnected").waitFor({ state: "hidden" });
  await until(() => tab.status.seed === "8");
});

test("without WebGL the page says so, and the plan still works", async (t) => {
  const [server, browser] = [await serve(t, ...MEADOW), await launch("--disable-3d-apis")];
  t.after(() => browser.close());
  await server.step(1);
  const { page } = await open(browser, server.address);
  await page.getByText("needs WebGL").waitFor();
  await page.locator(".plan .beings text").nth(23).waitFor();
});

test("the gallery opens a world, and the world leads back to it", async (t) => {
  const tab = await visit(t, await serve(t), NO_DRAW);
  await tab.page.getByRole("link", { name: /meadow/i }).click();
  await until(() => tab.frame?.time > 0.5);
  await tab.page.getByRole("link", { name: "All worlds" }).click();
  await tab.page.getByRole("heading", { name: "liveling" }).waitFor();
  assert.deepEqual(tab.errors, []);
});
