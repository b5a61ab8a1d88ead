// The heath in Chromium: stories, the inspector, the visitor's actions and a crowded plan.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../harness.js";
import { serve, visit } from "../session.js";

async function heath(t, options) {
  const server = await serve(t, "heath", "--seed", "7", "--paused");
  const tab = await visit(t, server, { viewport: { width: 760, height: 520 }, deviceScaleFactor: 0.2, noDraw: true, ...options });
  await tab.page.locator(".app[data-state=live]").waitFor();
  const pass = async (seconds) => {
    const { time } = await server.step(seconds);
    await until(() => tab.frame.time >= time);
  };
  /** An action is answered before the world goes on, so that each run is the same. */
  const act = async (deed, event) => {
    const answered = tab.answers.length;
    await deed();
    await until(() => tab.answers.length > answered);
    assert.equal(tab.answers.at(-1).refusal, null);
    await pass(0.5);
    assert.ok(tab.events.some((line) => line.event === event), `no ${event}`);
  };
  return { tab, page: tab.page, pass, act, inspector: tab.page.getByRole("region", { name: "inspector" }) };
}

test("within ten minutes the ticker tells a story whose cause can be traced", async (t) => {
  const { tab, page, pass, inspector } = await heath(t);
  const latest = () => tab.events.findLast((line) => line.story)?.story;
  for (let minute = 0; minute < 10 && !latest(); minute++) await pass(60);
  const story = latest();
  assert.ok(story && story.causes.length > 1);
  assert.ok(await inspector.isHidden());

  const asides = page.getByRole("log", { name: "What is happening" }).locator(".aside");
  await asides.last().waitFor({ state: "attached" });
  assert.ok(await asides.last().isHidden());
  await page.getByRole("button", { name: "Everything that happened" }).click();
  await asides.last().waitFor();

  await page.getByRole("log", { name: "What is happening" }).getByRole("button", { name: story.text }).last().click();
  await inspector.locator(".name").waitFor();
  assert.ok(story.text.includes(await inspector.locator(".name").textContent()));
  const causes = inspector.locator(".traced .causes span");
  assert.deepEqual(await causes.allTextContents(), story.causes.map(({ text }) => text));
  // The world told of a cause when it happened. Others may have been quiet, and off camera.
  const told = (cause) => tab.events.some(({ event, time }) => event === cause.event && time === cause.time);
  assert.ok(story.causes.some(told), JSON.stringify(story));
  await causes.first().click();
  await until(() => tab.frame.selected === story.causes[0].who[0]);
  assert.deepEqual(tab.errors, []);
});

test("by keyboard, a shooed creature's inspector shows its memory of the visitor", async (t) => {
  const { tab, page, pass, act, inspector } = await heath(t);
  await page.keyboard.press("i");
  await inspector.locator(".name").waitFor();
  await pass(1);
  await inspector.locator(".chosen .terms i").first().waitFor();
  await inspector.getByRole("button", { name: "Bonds" }).press("Enter");
  assert.doesNotMatch(await inspector.textContent(), /visitor/i);

  await act(() => page.keyboard.press("s"), "shoo");
  await inspector.getByText(/scared off by .*visitor.*first hand/i).waitFor();
  const shooed = tab.frame.selected;
  await inspector.locator(".graph .node", { hasText: /visitor/i }).click();
  await inspector.locator(".name", { hasText: /visitor/i }).waitFor();
  assert.notEqual(tab.frame.selected, shooed);
  assert.deepEqual(tab.errors, []);
});

test("on a phone, taps offer food and drop a pebble, and the plan and the inspector fit", async (t) => {
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const { tab, page, pass, act, inspector } = await heath(t, phone);
  const tap = (name) => page.getByRole("button", { name }).tap();
  await pass(1);
  await tap("Drop a pebble");
  await page.getByRole("button", { name: "Drop a pebble", pressed: true }).waitFor();
  await act(() => page.touchscreen.tap(180, 340), "drop_pebble");

  await tap("Inspector");
  await inspector.locator(".name").waitFor();
  await act(() => tap("Offer food"), "offer_food");
  for (const part of [inspector, page.locator(".toolbar"), page.locator(".actions .buttons")]) {
    const { x, y, width, height } = await part.boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= 360 && y + height <= 640 && height > 0);
  }

  await tap("Plan");
  await page.locator(".plan .beings circle").nth(60).waitFor({ state: "attached" });
  const labels = (await page.locator(".plan .beings text").allTextContents()).filter(Boolean);
  assert.ok(labels.length <= 2, labels.join());
  assert.deepEqual(tab.errors, []);
});
