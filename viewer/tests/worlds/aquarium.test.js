// All that the keeper of the aquarium can do, by mouse, keyboard and touch, and across a restart.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { DATA, settled, until } from "../harness.js";
import { overflowing, serve, watch } from "../session.js";

/** Above the controls, there are one and a half of the page's pixels to each of the tank's. */
const DESK = { viewport: { width: 960, height: 540 } };
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
const NAME = `<b>"Ünal"</b> 猫 שלום 👩‍👩‍👧`;
const NOTE = `Rain  on the roof,\n\n<img src=x> &amp; 'مطر' {self} ☔`;

const named = (page, name) => page.getByRole("button", { name, exact: true });
const actionForm = (page) => page.locator("form.action-form");
const card = (page) => page.getByRole("region", { name: "card" });

async function listed(server, list) {
  return (await fetch(`${server.address}worlds/aquarium/lists/${list}/json`)).json();
}

/** Waits for the world to take an action, then steps until it has given an event. */
async function happens(server, tab, event, act) {
  const [answers, heard] = [tab.answers.length, tab.events.length];
  await act();
  await until(() => tab.answers.length > answers);
  assert.equal(tab.answers.at(-1).refusal, null);
  await actionForm(tab.page).waitFor({ state: "hidden" });
  await server.step(0.2);
  if (event) await until(() => tab.events.slice(heard).some((line) => line.event === event));
}

async function choose(tab, name, press = "click") {
  await named(tab.page, "Fish")[press]();
  await tab.page.getByRole("region", { name: "Fish" }).getByText(name, { exact: true })[press]();
  await card(tab.page).getByText(name, { exact: true }).first().waitFor();
  await until(() => tab.panels.card?.caption.name === name);
}

async function download(page, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), named(page, label).click()]);
  return file.path();
}

/** The text of the row of this label on the card. */
function row(tab, label) {
  return tab.panels.card.rows.find((row) => row.label === label)?.text;
}

test("a tank kept by mouse is there after a restart, and moves by its file", async (t) => {
  const start = (date, ...args) => serve(t, "aquarium", "--paused", "--clock", date, ...args);
  let server = await start("2026-06-01T12:00:00+02:00", "--seed", "1");
  const tab = await watch(t, server, DESK);
  const { page } = tab;
  assert.ok(existsSync(join(DATA, "aquarium.save")));

  await named(page, "Feed (F)").click();
  await happens(server, tab, "feed", () => named(page, "worm").click());
  await happens(server, tab, null, () => page.mouse.click(300, 25));

  await named(page, "Add a fish (A)").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Tiny");
  await page.getByRole("spinbutton", { name: "Seed" }).fill("4294967295");
  await page.getByRole("switch").check();
  await happens(server, tab, "arrival", () => named(actionForm(page), "Add a fish").click());
  await choose(tab, "Tiny");
  assert.deepEqual([row(tab, "seed"), row(tab, "grown")], ["4294967295", "0"]);

  await named(card(page), "Name (E)").click();
  const name = page.getByRole("textbox", { name: "New name" });
  await name.fill("🐟".repeat(41));
  await name.press("Enter");
  await actionForm(page).getByText("there is room for 40").waitFor();
  assert.equal(await name.inputValue(), "🐟".repeat(41));
  await name.fill(NAME);
  await happens(server, tab, "name", () => named(actionForm(page), "Name").click());

  const doomed = (await listed(server, "fish"))[0].name;
  await choose(tab, doomed);
  await named(card(page), "Release (R)").click();
  await named(page, "Cancel").click();
  assert.equal((await listed(server, "fish")).length, 9);
  await named(card(page), "Release (R)").click();
  // Choosing another in the meantime does not change who goes.
  await card(page).getByText("Traits").press("n");
  await until(() => tab.panels.card?.caption.name !== doomed);
  await happens(server, tab, "release", () => named(actionForm(page), "Release").click());
  const fish = await listed(server, "fish");
  assert.deepEqual([fish.length, fish.some(({ name }) => name === doomed)], [8, false]);

  await named(page, "Give thanks (G)").click();
  const note = page.getByRole("textbox", { name: "grateful" });
  await note.fill("語".repeat(20_000));
  await named(actionForm(page), "Give thanks").click();
  await actionForm(page).getByText("there is room for 1000").waitFor();
  assert.equal((await note.inputValue()).length, 20_000);
  await note.fill(NOTE);
  await happens(server, tab, "plant", () => named(actionForm(page), "Give thanks").click());

  await server.step(120);
  const [{ who }] = await until(() => tab.events.some(isBond) && tab.events.filter(isBond).slice(-1));
  const friend = await page.evaluate(async (id) => {
    const { items } = await (await fetch("worlds/aquarium/lists/fish/items")).json();
    return items.find((item) => item.id === id).texts[0];
  }, who);
  await choose(tab, friend);
  const friends = row(tab, "friends");
  assert.notEqual(friends, "none");

  // A note that is half written outlasts the server.
  await named(page, "Give thanks (G)").click();
  await note.fill("Second");
  await server.stop();
  await page.locator(".app[data-state=disconnected]").waitFor();
  server = await start("2026-06-01T12:30:00+02:00", "--port", new URL(server.address).port);
  await page.getByRole("status").getByText("You were away for 28 minutes.").waitFor();
  assert.equal(await note.inputValue(), "Second");
  await page.keyboard.press("Escape");
  assert.deepEqual(await listed(server, "fish"), fish);
  await choose(tab, friend);
  assert.ok(friends.split(/, | and /).every((one) => row(tab, "friends").includes(one)));
  await choose(tab, NAME);
  assert.equal(await card(page).locator(".name").textContent(), NAME);

  await page.keyboard.press("Escape");
  await until(() => tab.frame.selected === null);
  await settled(tab);
  // The first coral stands at x = 220, on the sand.
  for (let y = 380; tab.frame.selected === null && y < 410; y += 12) {
    await page.mouse.click(450, y);
    await settled(tab);
  }
  assert.equal(await card(page).locator("dd").first().innerText(), NOTE);
  assert.equal(await page.locator("img, .card b").count(), 0);
  await named(page, "Notes").click();
  assert.equal(await readFile(await download(page, "Export as text"), "utf8"), `1 June 2026\n${NOTE}\n\n`);

  await named(page, "Export or import").click();
  const file = await download(page, "Export");
  await named(page, "Give thanks (G)").click();
  await happens(server, tab, "plant", () => named(actionForm(page), "Give thanks").click());
  await named(page, "Add a fish (A)").click();
  await happens(server, tab, "arrival", () => named(actionForm(page), "Add a fish").click());
  for (const [given, answer] of [[import.meta.filename, "Nothing was imported"], [file, "Imported."]]) {
    await named(page, "Export or import").click();
    await page.locator("input[type=file]").setInputFiles(given);
    await named(page, "Replace").click();
    await page.getByText(answer).waitFor();
    await page.keyboard.press("Escape");
  }
  assert.deepEqual(await listed(server, "fish"), fish);
  assert.deepEqual((await listed(server, "notes")).map(({ note }) => note), [NOTE, "Second"]);
  assert.deepEqual(tab.errors.filter((error) => !/WebSocket|422/.test(error)), []);
});

function isBond({ event }) {
  return event === "bond";
}

test("the keyboard alone does it all", async (t) => {
  const server = await serve(t, "aquarium", "--paused", "--no-save");
  const tab = await watch(t, server);
  const { keyboard } = tab.page;
  const press = async (...keys) => {
    for (const key of keys) await (key.length > 1 && /^[a-z]/.test(key) ? keyboard.type(key) : keyboard.press(key));
  };
  await happens(server, tab, "feed", () => press("f", "Tab", "Enter"));
  assert.ok(tab.events.some(({ text }) => text === "You sprinkle some pellets."));
  await happens(server, tab, null, () => press("t"));
  await happens(server, tab, "arrival", () => press("a", "fran", "Tab", "3", "7", "Enter"));
  await happens(server, tab, "plant", () => press("g", "good rain", "Enter", "and tea", "Control+Enter"));
  await press("n");
  await named(tab.page, "Name (E)").waitFor();
  await happens(server, tab, "name", () => press("e", "great grape", "Enter"));
  await until(() => tab.panels.card.caption.name === "great grape");
  // Enter alone is the safe answer.
  await press("r", "Enter");
  await happens(server, tab, "release", () => press("r", "Tab", "Enter"));
  const names = (await listed(server, "fish")).map(({ name }) => name);
  assert.deepEqual([names.length, names.includes("fran"), names.includes("great grape")], [8, true, false]);

  await named(tab.page, "Notes").focus();
  await press("Enter");
  await tab.page.getByText("good rain").waitFor();
  await press("Tab", "Enter");
  await until(() => tab.panels.card && row(tab, "note") === "good rain\nand tea");
  assert.deepEqual(tab.errors, []);
});

test("on a phone, taps do it all and everything fits", async (t) => {
  const server = await serve(t, "aquarium", "--paused", "--no-save");
  const tab = await watch(t, server, PHONE);
  const { page } = tab;
  const parts = ":is(.buttons button, .toolbar button, .panel):visible";
  const fits = async () => assert.deepEqual(await overflowing(page, parts), []);
  const submit = async (event, label) => {
    await fits();
    await happens(server, tab, event, () => named(actionForm(page), label).tap());
  };
  await happens(server, tab, null, () => page.touchscreen.tap(300, 240));
  await named(page, "Feed (F)").tap();
  await submit("feed", "shrimp");
  await named(page, "Add a fish (A)").tap();
  await submit("arrival", "Add a fish");
  await named(page, "Give thanks (G)").tap();
  await page.getByRole("textbox").fill(NOTE);
  await submit("plant", "Give thanks");
  await choose(tab, (await listed(server, "fish"))[0].name, "tap");
  await named(card(page), "Name (E)").tap();
  await page.getByRole("textbox").fill(NAME);
  await submit("name", "Name");
  await named(card(page), "Release (R)").tap();
  await submit("release", "Release");
  await named(page, "Notes").tap();
  await fits();
  assert.deepEqual(tab.errors, []);
});
