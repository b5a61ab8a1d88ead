// Helpers for the web tests: a static file server, temporary folders, and browser profiles that record their
// requests.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFile, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, before } from "node:test";
import { skipDrawing, launch, TIMEOUT, requiredEnv } from "../harness.js";

/** The path that the server serves its folder under. Nothing is served outside it. */
const SUB_PATH = "/some/sub%20path/";
/** There is no MIME type for wasm or for a manifest, as on many real servers. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
/** A name for this computer that, unlike `localhost`, is not a secure context. */
export const INSECURE = "plain.test";

let browser;
before(async () => (browser = await launch(`--host-resolver-rules=MAP ${INSECURE} 127.0.0.1`)));
after(() => browser.close());

const folders = [];
process.on("exit", () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function tempFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "liveling é ")));
  return folders.at(-1);
}

/** Runs a program, and returns its status and output whether or not it succeeds. */
export function attempt(program, args, options) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8", ...options });
  assert.ifError(error);
  return { status, stdout, stderr };
}

/** Runs a program that must succeed, and returns its standard output. */
export function run(program, args, options) {
  const { status, stdout, stderr } = attempt(program, args, options);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

export function liveling(...args) {
  return run(requiredEnv("LIVELING"), args);
}

/** The first code block of a page of the docs that is in this language and contains these words. */
export function example(language, words, page = "web.md") {
  const blocks = readFileSync(join(import.meta.dirname, "../../../docs", page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].find((block) => block[1] === language && block[2].includes(words))[2];
}

export async function serve(test, folder) {
  const missed = [];
  const server = createServer(({ url }, response) => {
    const path = new URL(url, "http://host").pathname.replace(/\/$/, "/index.html");
    const file = path.startsWith(SUB_PATH) ? join(folder, decodeURIComponent(path.slice(SUB_PATH.length))) : "";
    readFile(file, (error, content) => {
      if (error) missed.push(path);
      response.writeHead(error ? 404 : 200, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(content);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  test.after(stop);
  const host = `127.0.0.1:${server.address().port}`;
  return { address: `http://${host}${SUB_PATH}`, host, missed, stop };
}

/** A browser profile with storage of its own. It records the errors and the contacted hosts of all its tabs and workers. */
export async function newProfile(test, { noDraw = true, ...options } = {}) {
  const small = { viewport: { width: 480, height: 400 }, deviceScaleFactor: 0.25, reducedMotion: "reduce" };
  const context = await browser.newContext({ ...small, ...options });
  test.after(() => context.close());
  context.setDefaultTimeout(TIMEOUT);
  if (noDraw) await context.addInitScript(skipDrawing);
  const [errors, hosts] = [[], new Set()];
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (error) => errors.push(String(error.error())));
  context.on("request", (request) => /^(blob|data):/.test(request.url()) || hosts.add(new URL(request.url()).host));
  async function open(address) {
    const page = await context.newPage();
    await page.goto(address);
    return page;
  }
  return { context, errors, hosts, open };
}

/** Waits for a world to show, and fails at once if it says that it cannot. */
export async function live(within) {
  const trouble = within.locator(".notice[data-kind=broken], .mistakes:not([hidden])");
  await within.locator(".app[data-state=live]").or(trouble).first().waitFor({ state: "attached" });
  assert.deepEqual(await trouble.allTextContents(), []);
}

/** The pixels of a PNG, as `#rrggbb`. */
export function pixels(page, png) {
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const view = new DataView(context.getImageData(0, 0, image.width, image.height).data.buffer);
    return Array.from({ length: view.byteLength / 4 }, (_, at) => `#${(view.getUint32(4 * at) >>> 8).toString(16).padStart(6, "0")}`);
  }, png.toString("base64"));
}

/** Whether a pixel is the strong blue of the test tube's picture, which no sky is. */
export function isBlue(pixel) {
  return parseInt(pixel.slice(5), 16) > 2 * parseInt(pixel.slice(1, 3), 16) + 60;
}

/** Makes a tab act as hidden or visible, since a headless browser never hides one. */
export function hide(page, hidden) {
  return page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}
