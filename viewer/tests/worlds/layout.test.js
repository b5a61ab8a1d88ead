// No control or panel hides what is selected, at any size and either way up.

import assert from "node:assert/strict";
import { test } from "node:test";
import { settled, until } from "../harness.js";
import { serve, watch } from "../session.js";

const SIZES = [[360, 640], [640, 360], [844, 390], [768, 1024], [1366, 657]];

/**
 * Runs in the page. Clicks all over the canvas without telling the host, and gives how many of those points are on
 * `id`, and what covers any of them.
 */
function cover(id) {
  const canvas = document.querySelector("canvas.screen");
  const [send, points] = [WebSocket.prototype.send, []];
  canvas.setPointerCapture = () => {};
  for (let clientY = 3; clientY < innerHeight; clientY += 9) {
    for (let clientX = 3; clientX < innerWidth; clientX += 9) {
      WebSocket.prototype.send = (text) => JSON.parse(text).view?.select === id && points.push([clientX, clientY]);
      for (const type of ["pointerdown", "pointerup"]) canvas.dispatchEvent(new PointerEvent(type, { clientX, clientY }));
    }
  }
  WebSocket.prototype.send = send;
  // A pick reaches a little past a body, so only points among others count.
  const has = (x, y) => points.some((point) => point[0] === x && point[1] === y);
  const inner = points.filter(([x, y]) => has(x - 9, y) && has(x + 9, y) && has(x, y - 9) && has(x, y + 9));
  const over = inner.map((point) => document.elementFromPoint(...point)).filter((it) => it !== canvas);
  return { seen: inner.length, under: [...new Set(over.map((it) => it.closest("[class]").className))] };
}

async function assertInSight(tab, id, when) {
  await settled(tab);
  const { seen, under } = await tab.page.evaluate(cover, id);
  assert.ok(seen > 0, `it is out of the picture ${when}`);
  assert.deepEqual(under, [], when);
}

/** At each size, and with each of these keys' panels open in turn. */
async function assertAlwaysInSight(tab, id, keys) {
  for (const [width, height] of SIZES) {
    await tab.page.setViewportSize({ width, height });
    await assertInSight(tab, id, `at ${width} × ${height}`);
    for (const key of width === 768 ? [] : keys) {
      await tab.page.keyboard.press(key);
      await assertInSight(tab, id, `at ${width} × ${height} after ${key}`);
      if (key === "m") assert.ok((await tab.page.locator(".plan .drawing").boundingBox()).height > 120);
      await tab.page.keyboard.press(key === "g" ? "Escape" : key);
    }
  }
}

test("a coral on the sand is never under the controls, selected or not", async (t) => {
  const server = await serve(t, "aquarium", "--no-save", "--paused");
  const tab = await watch(t, server, { viewport: { width: 1366, height: 657 }, deviceScaleFactor: 0.25, noDraw: true });
  await tab.page.keyboard.press("m");
  const corals = [];
  for (const note of ["One", "Two", "Three"]) {
    await tab.page.keyboard.press("g");
    await tab.page.getByRole("textbox").fill(note);
    await tab.page.keyboard.press("Control+Enter");
    await tab.page.locator("form.action-form").waitFor({ state: "hidden" });
    await server.step(0.1);
    corals.push(await until(() => !corals.includes(tab.frame.selected) && tab.frame.selected));
  }
  assert.equal(await tab.page.locator(".card h2").innerText(), "A coral");
  await assertAlwaysInSight(tab, corals[2], ["m", "g"]);
  await tab.page.getByRole("button", { name: "Reset the view" }).click();
  for (const id of corals) await assertInSight(tab, id, "in the whole tank");
});

test("the one being fitted is never behind the dials, and the download is of nobody who is not shown", async (t) => {
  const server = await serve(t, "people", "--paused", "--follow", "Your person");
  const tab = await watch(t, server, { viewport: { width: 360, height: 640 }, deviceScaleFactor: 0.15, noDraw: true });
  const id = await until(() => tab.frame.selected !== null && { id: tab.frame.selected });
  await assertAlwaysInSight(tab, id.id, ["i"]);

  await tab.page.keyboard.press("n");
  await until(() => tab.frame.selected !== id.id);
  await tab.page.getByRole("button", { name: "Close card" }).click();
  await until(() => tab.panels.card === null);
  const title = await tab.page.getByRole("button", { name: "Download glTF" }).getAttribute("title");
  assert.equal(title, `Download ${tab.panels.filmed?.name ?? "someone"}, rigged and with clips`);
});
