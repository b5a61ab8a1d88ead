// The page's main jobs in Firefox: it draws, takes keys and clicks, fills in a form, walks and downloads.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { firefox } from "playwright-core";
import { play, requiredEnv, TIMEOUT, until } from "../harness.js";

let [browser, display] = [];

before(async () => {
  const env = { ...process.env };
  if (process.platform === "linux") {
    display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]);
    env.DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
  }
  const firefoxUserPrefs = { "webgl.force-enabled": true, "ui.prefersReducedMotion": 1 };
  browser = await firefox.launch({ channel: "moz-firefox", executablePath: requiredEnv("FIREFOX"), headless: !display, env, firefoxUserPrefs });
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
  const page = await browser.newPage({ viewport: { width: 800, height: 560 } });
  t.after(() => page.close().then(server.stop));
  page.setDefaultTimeout(TIMEOUT);
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.addInitScript(keepFrames);
  await page.goto(server.address);
  return { server, page, errors, latest: () => page.evaluate(() => window.latest) };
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
  await page.getByRole("link", { name: /^Meadow/ }).click();
  await until(async () => (await latest()).time > 1 && (await coloursInPicture(page)) > 500);
  await page.getByRole("button", { name: "Plan" }).click();
  await page.keyboard.press("Space");
  await until(async () => (await latest()).status.paused);
  assert.ok(await page.locator(".plan .drawing").isVisible());
  await page.keyboard.press("n");
  await page.getByRole("region", { name: "card" }).waitFor();
  await page.keyboard.press("i");
  await page.locator(".inspector .chosen").first().waitFor();
  assert.deepEqual(errors, []);
});

test("the tank is drawn, fed and given a note", async (t) => {
  const { server, page, errors } = await open(t, "aquarium");
  await page.getByRole("button", { name: /^Feed/ }).click();
  await page.getByRole("button", { name: "worm" }).click();
  await page.getByRole("log").getByText("You sprinkle some worms.").waitFor();
  await page.keyboard.press("g");
  await page.getByRole("textbox").fill("雨の音 <b>");
  await page.getByRole("textbox").press("Control+Enter");
  await page.locator(".card").getByText("雨の音 <b>").waitFor();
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
  await page.getByRole("log").getByText("Visitor 1 waves.").waitFor();
  assert.ok((await coloursInPicture(page)) > 2000);
  assert.deepEqual(errors, []);
});
