// The controls that the page makes from a world's own dials, actions and bindings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { settled, until } from "./harness.js";
import { overflowing, serve, watch } from "./session.js";

const FAIR = [`${import.meta.dirname}/fair`, "--paused"];

/** Waits for a sentence, stepping the world so that it can react. */
function told(server, tab, sentence) {
  return until(async () => {
    await settled(tab, (await server.step(0.1)).time);
    return (await tab.page.getByRole("log", { name: "What is happening" }).textContent()).includes(sentence);
  });
}

test("a slider and a switch set dials, and other tabs see it", async (t) => {
  const server = await serve(t, ...FAIR, "--set", "breeze=3");
  const [mine, other] = [await watch(t, server, { noDraw: true }), await watch(t, server, { noDraw: true })];
  for (const { page } of [mine, other]) await page.getByRole("button", { name: "Seed and dials" }).click();
  assert.equal(await mine.page.getByRole("slider", { name: "breeze" }).inputValue(), "3");
  await mine.page.getByRole("slider", { name: "breeze" }).press("End");
  await mine.page.getByRole("switch", { name: "lanterns" }).check();
  await until(() => other.page.getByRole("switch", { name: "lanterns" }).isChecked());
  assert.equal(await other.page.getByRole("slider", { name: "breeze" }).inputValue(), "5");
});

test("a seed starts the world again, and the speed and pause reach the host", async (t) => {
  const server = await serve(t, ...FAIR);
  const tab = await watch(t, server, { noDraw: true });
  await settled(tab, (await server.step(5)).time);
  await tab.page.keyboard.press("o");
  await tab.page.getByRole("textbox", { name: "Seed" }).fill("18446744073709551615");
  await tab.page.keyboard.press("Enter");
  await until(() => tab.status.seed === "18446744073709551615" && tab.frame.time === 0);
  await tab.page.getByRole("button", { name: "Speed" }).click();
  await tab.page.getByRole("button", { name: "Play" }).click();
  await until(() => tab.status.speed === 2 && !tab.status.paused && tab.frame.time > 0);
  assert.deepEqual(tab.errors, []);
});

test("a button, a key and a click do the actions bound to them", async (t) => {
  const server = await serve(t, ...FAIR);
  const tab = await watch(t, server, { noDraw: true });
  await tab.page.getByRole("button", { name: "Ring the bell" }).click();
  await told(server, tab, "The bell rings.");
  await tab.page.keyboard.press("b");
  await told(server, tab, "The bell rings.The bell rings.");
  await tab.page.mouse.click(400, 280);
  await told(server, tab, "A coin falls.");
});

test("a form's text comes back as text, and stays in its box if it is refused", async (t) => {
  const server = await serve(t, ...FAIR);
  const tab = await watch(t, server, { noDraw: true });
  await tab.page.getByRole("button", { name: "Announce" }).click();
  const box = tab.page.getByRole("textbox", { name: "words" });
  await box.fill("a".repeat(5000));
  await box.press("Enter");
  await tab.page.getByRole("alert").getByText(/5000 characters/).waitFor();
  assert.equal((await box.inputValue()).length, 5000);

  const words = `<img src=x> "Grüße" 🦋 &amp;`;
  await box.fill(words);
  await box.press("Enter");
  await box.waitFor({ state: "hidden" });
  await told(server, tab, words);
  assert.equal(await tab.page.locator("img").count(), 0);
});

test("on a phone everything fits, and a pinch zooms", async (t) => {
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const tab = await watch(t, await serve(t, ...FAIR), phone);
  const { distance } = tab.frame.camera.orbit;
  const fingers = await tab.page.context().newCDPSession(tab.page);
  for (const [type, apart] of [["touchStart", 30], ["touchMove", 60], ["touchMove", 90], ["touchEnd"]]) {
    const touchPoints = apart ? [-1, 1].map((side) => ({ x: 180 + side * apart, y: 250 })) : [];
    await fingers.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await until(() => tab.frame.camera.orbit.distance < 0.6 * distance);

  await tab.page.getByRole("button", { name: "Plan", exact: true }).tap();
  assert.deepEqual(await overflowing(tab.page, ":is(button, .panel):visible"), []);
});
