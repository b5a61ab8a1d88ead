// Shortcuts on other keyboards and after a click, a finger in drift, and what the page says of the world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "./harness.js";
import { serve, visit, watch } from "./session.js";

const QUICK = { viewport: { width: 900, height: 600 }, deviceScaleFactor: 0.15, noDraw: true };

/** Presses a key as a keyboard of another layout would. */
function strike({ page }, key, type = "keydown") {
  return page.evaluate(([type, key]) => document.body.dispatchEvent(new KeyboardEvent(type, { ...key, bubbles: true })), [type, key]);
}

/** Runs in the page. Keeps what it sends. */
function recordRequests() {
  const send = WebSocket.prototype.send;
  window.sent = [];
  WebSocket.prototype.send = function (text) {
    window.sent.push(JSON.parse(text));
    send.call(this, text);
  };
}

const acts = ({ page }) => page.evaluate(() => window.sent.flatMap(({ act }) => act ?? []));

test("shortcuts work after a slider or a button is clicked, and the seed box shows the seed that runs", async (t) => {
  const server = await serve(t, "drift", "--paused", "--seed", "7");
  const tab = await watch(t, server, QUICK);
  const { page } = tab;
  await page.getByRole("button", { name: "Seed and dials" }).click();
  await page.keyboard.press("Space");
  await until(() => !tab.status.paused);
  await page.getByRole("slider").first().click();
  await page.keyboard.press("Space");
  await until(() => tab.status.paused);
  await page.getByRole("switch").first().click();
  await page.keyboard.press("]");
  await until(() => tab.status.speed === 2);

  const seed = page.getByRole("textbox", { name: "Seed" });
  await seed.fill("99");
  await page.getByRole("slider").first().click();
  assert.equal(await seed.inputValue(), "7");
  await seed.fill("99999999999999999999");
  await seed.press("Enter");
  await page.getByText("A seed is a whole number").waitFor();
  assert.equal(await seed.inputValue(), "7");
  await seed.fill("012");
  await page.getByRole("button", { name: "Start again from this seed" }).click();
  await until(async () => tab.status.seed === "12" && (await seed.inputValue()) === "12");

  // One who came by Tab still presses the button with Space.
  await page.keyboard.press("Tab");
  await page.getByRole("button", { name: "Help" }).focus();
  await page.keyboard.press("Space");
  await page.getByRole("region", { name: "help" }).waitFor();
  assert.ok(tab.status.paused);
});

test("Dvorak walks, Cyrillic has the letters, a German Mac has the brackets, and help lists each key once", async (t) => {
  const server = await serve(t, "companion", "--paused");
  const tab = await watch(t, server, { ...QUICK, script: recordRequests });
  const { page } = tab;
  for (const key of [{ code: "KeyS", key: "o" }, { code: "KeyD", key: "e" }]) {
    await strike(tab, key);
    await strike(tab, key, "keyup");
  }
  assert.deepEqual((await acts(tab)).map(({ name, arguments: { pace } }) => `${name} ${pace}`), ["move 1", "move 0", "move 1", "move 0"]);
  assert.ok(await page.getByRole("region", { name: "settings" }).isHidden());

  await strike(tab, { code: "KeyE", key: "у" });
  await page.getByText("Wren is too far away").waitFor();
  await strike(tab, { code: "KeyM", key: "ь" });
  await page.getByRole("region", { name: "plan" }).waitFor();
  await strike(tab, { code: "Digit6", key: "]", altKey: true });
  await until(() => tab.status.speed === 2);
  await strike(tab, { code: "Digit8", key: "[", altKey: true, ctrlKey: true });
  await until(() => tab.status.speed === 1);

  await strike(tab, { code: "Slash", key: "?", shiftKey: true });
  const keys = await page.locator(".help kbd").allTextContents();
  assert.ok(keys.includes("E") && new Set(keys).size === keys.length, keys.join());
});

test("in drift a finger takes the signal, and does not pan", async (t) => {
  const server = await serve(t, "drift", "--paused");
  const tab = await watch(t, server, { ...QUICK, hasTouch: true, script: recordRequests });
  const touch = await tab.page.context().newCDPSession(tab.page);
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 200, y: 200 }] });
  for (const x of [260, 320, 380]) await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: 200 }] });
  await until(async () => (await acts(tab)).some(({ name }) => name === "point"));
  assert.ok(await tab.page.evaluate(() => window.sent.every(({ view }) => !view?.take)));
});

test("the garden's help says who the player is and what the heart does", async (t) => {
  const { page } = await watch(t, await serve(t, "garden", "--no-save", "--paused"), QUICK);
  await page.keyboard.press("?");
  await page.locator(".help").getByText("You are Rowan").waitFor();
  await page.locator(".help dt:text-is('Be kind to someone') + dd svg").waitFor();
});

test("an address with a world that is not there says so, and leads to those that are", async (t) => {
  for (const world of [[], ["pupil"]]) {
    const server = await serve(t, ...world, "--no-save", "--paused");
    const { page } = await visit(t, { address: `${server.address}?world=<b>nope` }, QUICK);
    await page.getByText("There is no world called “<b>nope” here.").waitFor();
    await page.getByRole("link").click();
    await page.locator(world.length ? ".app[data-state=live]" : ".gallery").waitFor();
  }
});

test("a form asks for a blank text in words, each fish has its own draft, and an open list loses a fish that goes", async (t) => {
  const server = await serve(t, "aquarium", "--no-save", "--paused");
  const [tab, other] = [await watch(t, server, QUICK), await watch(t, server, QUICK)];
  const { page } = tab;
  await page.keyboard.press("g");
  await page.keyboard.press("Control+Enter");
  assert.equal(await page.getByRole("alert").first().innerText(), "Write something first.");
  await page.keyboard.press("Escape");

  const nameNext = async (key) => {
    const before = tab.panels.card?.caption.name;
    await page.keyboard.press(key);
    await until(() => tab.panels.card && tab.panels.card.caption.name !== before);
    await page.locator(".card").getByText(tab.panels.card.caption.name, { exact: true }).first().waitFor();
    await page.keyboard.press("e");
    return page.getByRole("textbox");
  };
  await (await nameNext("n")).fill("Draft");
  await page.keyboard.press("Escape");
  assert.equal(await (await nameNext("n")).inputValue(), "");
  await page.keyboard.press("Escape");
  assert.equal(await (await nameNext("Shift+N")).inputValue(), "Draft");
  await page.keyboard.press("Escape");

  await other.page.getByRole("button", { name: "Fish", exact: true }).click();
  await until(async () => (await other.page.locator(".data-panel li button").count()) === 8);
  await page.keyboard.press("r");
  await page.locator("form.action-form button.primary").click();
  await until(async () => (await other.page.locator(".data-panel li button").count()) === 7);
});

test("`play --at` opens a moment, paused and on someone", async (t) => {
  const server = await serve(t, "garden", "--expect", "twenty_hearts_lead_to_a_hug", "--seed", "2", "--at", "20s", "--follow", "bram");
  const tab = await watch(t, server, QUICK);
  await tab.page.locator(".card").getByText("Bram", { exact: true }).waitFor();
  assert.deepEqual([tab.frame.time, tab.status.paused, tab.status.seed], [20, true, "2"]);
});
