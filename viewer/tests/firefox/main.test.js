// The page's main jobs in Firefox: it draws, takes keys and clicks, fills in a form, walks and downloads.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
// Playwright drives only a Firefox that it has patched.
import puppeteer from "puppeteer-core";
import { play, requiredEnv, TIMEOUT, until } from "../harness.js";

let [browser, display] = [];

before(async () => {
  const env = { ...process.env };
  if (process.platform === "linux") {
    display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]);
    env.DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
  }
  const extraPrefsFirefox = { "webgl.force-enabled": true, "ui.prefersReducedMotion": 1 };
  browser = await puppeteer.launch({ browser: "firefox", executablePath: requiredEnv("FIREFOX"), headless: !display, env, extraPrefsFirefox });
});

after(async () => {
  await browser?.close();
  display?.kill();
});

/** Runs in the page. Keeps the header of the newest frame that has each part. */
function keepFrames() {
  const Socket = window.WebSocket;
  window.latest = {};
  window.WebSocket = class extends Socket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => {
        const header = JSON.parse(new TextDecoder().decode(data.slice(4, 4 + new DataView(data).getUint32(0, true))));
        Object.assign(window.latest, Object.fromEntries(Object.entries(header).filter(([, part]) => part !== null)));
      });
    }
  };
}

async function open(t, ...args) {
  const server = await play(...args, "--no-save");
  t.after(server.stop);
  const page = await browser.newPage();
  t.after(() => page.close());
  page.setDefaultTimeout(TIMEOUT);
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.evaluateOnNewDocument(keepFrames);
  await page.goto(server.address);
  return { server, page, errors, latest: () => page.evaluate(() => window.latest) };
}

function shows(page, selector, text) {
  return until(() => page.$eval(selector, (part, text) => part.textContent.includes(text), text));
}

/** How many colours the page's own picture has. A blank canvas has one. */
function coloursInPicture(page) {
  return page.evaluate(async () => {
    const picture = new Promise((resolve) => (URL.createObjectURL = resolve));
    HTMLAnchorElement.prototype.click = () => {};
    document.querySelector('[title="Save a picture"]').click();
    const context = new OffscreenCanvas(200, 140).getContext("2d");
    context.drawImage(await createImageBitmap(await picture), 0, 0, 200, 140);
    return new Set(new Uint32Array(context.getImageData(0, 0, 200, 140).data.buffer)).size;
  });
}

test("the gallery opens a world, which is drawn, pauses, selects and explains", async (t) => {
  const { page, errors, latest } = await open(t);
  await Promise.all([page.waitForNavigation(), page.locator('a[href="?world=meadow"]').click()]);
  await until(async () => (await latest()).time > 1 && (await coloursInPicture(page)) > 500);
  await page.locator('[title="Plan"]').click();
  await page.keyboard.press(" ");
  await until(async () => (await latest()).status.paused);
  await page.waitForSelector(".plan .drawing", { visible: true });
  await page.keyboard.press("n");
  await page.waitForSelector(".card", { visible: true });
  await page.keyboard.press("i");
  await page.waitForSelector(".inspector .candidates li");
  assert.deepEqual(errors, []);
});

test("the tank is drawn, fed and given a note", async (t) => {
  const { server, page, errors } = await open(t, "aquarium");
  await page.locator('[title^="Feed"]').click();
  await page.locator('[title="worm"]').click();
  await shows(page, ".ticker", "You sprinkle some worms.");
  await page.keyboard.press("g");
  await page.keyboard.type("雨の音 <b>");
  await page.locator(".action-form .primary").click();
  await shows(page, ".card", "雨の音 <b>");
  const notes = await (await fetch(`${server.address}worlds/aquarium/lists/notes/json`)).json();
  assert.deepEqual(notes.map(({ note }) => note), ["雨の音 <b>"]);
  assert.ok((await coloursInPicture(page)) > 100);
  assert.deepEqual(errors, []);
});

test("a player walks in the village, among people who are drawn, and waves", async (t) => {
  const { page, errors, latest } = await open(t, "village");
  const place = async () => (await latest()).camera?.orbit.target;
  await until(async () => (await latest()).camera?.operator === "visitor" && (await latest()).time > 1);
  const [x, , z] = await place();
  await page.keyboard.down("w");
  await until(async () => place().then((now) => Math.hypot(now[0] - x, now[2] - z) > 2));
  await page.keyboard.up("w");
  await page.keyboard.press("h");
  await shows(page, ".ticker", "Visitor 1 waves.");
  assert.ok((await coloursInPicture(page)) > 2000);
  assert.deepEqual(errors, []);
});
