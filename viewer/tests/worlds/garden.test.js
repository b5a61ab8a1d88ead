// The garden in Chromium: a page with no text, a nudge, and the inspector's filters.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../harness.js";
import { serve, watch } from "../session.js";

/** Runs in the page. Gives the text that a sighted person can read. */
function legible() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const clipped = (element) => element && (getComputedStyle(element).clipPath !== "none" || clipped(element.parentElement));
  const texts = [];
  while (walker.nextNode()) {
    const { parentElement, data } = walker.currentNode;
    if (/\p{L}/u.test(data) && parentElement.checkVisibility() && !clipped(parentElement)) texts.push(data);
  }
  return texts;
}

test("the garden has no text, a click nudges the avatar, and the inspector lists each filter", async (t) => {
  const server = await serve(t, "garden", "--no-save", "--paused");
  const tab = await watch(t, server, { viewport: { width: 1100, height: 600 }, deviceScaleFactor: 0.15, noDraw: true });
  const { page } = tab;
  const pass = async (seconds) => {
    const { time } = await server.step(seconds);
    await until(() => tab.frame.time >= time);
  };
  await pass(1);
  await page.getByRole("log", { name: "What is happening" }).locator("li").first().waitFor({ state: "attached" });
  await page.getByRole("button", { name: "Be kind" }).locator("svg").waitFor();
  assert.deepEqual(await page.evaluate(legible), []);

  await page.mouse.click(550, 520);
  await until(() => tab.answers.length);
  assert.equal(tab.answers[0].refusal, null);
  await pass(0.3);
  assert.equal(tab.frame.selected, null);
  await page.keyboard.press("m");
  await page.locator(".plan .beings text", { hasText: /glance|walk there/ }).waitFor({ state: "attached" });

  await page.keyboard.press("i");
  const inspector = page.getByRole("region", { name: "inspector" });
  for (const filter of ["situation", "distance", "relationship"]) await inspector.getByText(`left after ${filter}`).waitFor();
  await inspector.locator(".chosen").first().waitFor();

  await page.getByRole("button", { name: "Everything that happened" }).click();
  assert.ok((await page.evaluate(legible)).some((text) => text.includes("goes")));
  assert.deepEqual(tab.errors, []);
});
