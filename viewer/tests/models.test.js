// Artists' files in Chromium: beside three.js's own loader and mixer, and in the page.
// With LIVELING_PICTURES set to a folder, each pair of pictures is written there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { on } from "node:events";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { createServer } from "vite";
import WebSocket from "ws";
import { balls, png } from "./art.js";
import { DATA, header, launch, open, requiredEnv, settled, TIMEOUT, until } from "./harness.js";
import { serve, watch } from "./session.js";

const { LIVELING_SAMPLES, LIVELING_PICTURES } = process.env;
const PACKED = join(import.meta.dirname, "../../tests/product/models/packed");
const SUN = 'look.sun = { bearing = "150 deg", height = "40 deg" }\n';
/** How far into its clips a model is compared, in steps. */
const STEPS = 18;

const liveling = (...args) => execFileSync(requiredEnv("LIVELING"), args, { encoding: "utf8" });
const newFolder = () => mkdtempSync(join(DATA, "art-"));

let vite, browser, bench;
before(async () => {
  const options = { host: "127.0.0.1", port: 0, hmr: false, watch: null };
  vite = await (await createServer({ logLevel: "error", server: options, optimizeDeps: { noDiscovery: true }, define: { KTX2_WORKER: "null" } })).listen();
  browser = await launch();
  bench = await open(browser, `${vite.resolvedUrls.local[0]}pictures/blank.html`, { script: () => (window.WebSocket = class extends EventTarget { send() {} }) });
});
after(() => Promise.all([vite.close(), browser.close()]));

/** The frames that a new viewer of a paused world is sent, until it has `count` meshes. */
async function framesOf({ address }, count) {
  const { worlds } = await (await fetch(`${address}worlds`)).json();
  const [socket, frames] = [new WebSocket(`${address.replace("http", "ws")}worlds/${worlds[0].name}/socket`), []];
  for await (const [bytes] of on(socket, "message", { signal: AbortSignal.timeout(TIMEOUT) })) {
    frames.push(bytes);
    if (frames.flatMap((frame) => header(frame).meshes).length >= count) break;
    socket.send(JSON.stringify({ ready: 1 }));
  }
  socket.close();
  return frames.map((frame) => frame.toString("base64"));
}

async function assertMatches(t, path, asLevel = false) {
  const [folder, name] = [newFolder(), basename(path)];
  copyFileSync(path, join(folder, name));
  const { clips } = JSON.parse(liveling("check", path, "--json"));
  const long = asLevel ? [] : clips.flatMap(({ seconds }, index) => (seconds > 0.65 ? [index] : []));
  const playing = long.filter((_, place) => place % Math.ceil(long.length / 5) === 0);
  const actor = (clip, index) => `cast.actor${index} = { kind = "actor", at = [0, 0], body.height = "${1.8 + index / 1e3} m", mind.ladder = ["act${index}"] }
    activities.act${index}.steps = [${clip === null ? "" : `{ play = ${JSON.stringify(clips[clip].play_as)} }, `}{ wait = "1 h" }]\n`;
  const actors = playing.length ? playing : [null];
  const cast = `ground.radius = "2 m"\nkinds.actor.body = { make = "model", file = "${name}" }\n${actors.map(actor).join("")}`;
  writeFileSync(join(folder, "world.toml"), SUN + (asLevel ? `navigation = {}\nground.level = "${name}"` : cast));
  // Nobody watches the clips start, so no transition into them is left to be seen.
  const save = join(newFolder(), "world.save");
  liveling("run", folder, "--for", `${STEPS / 30}s`, "--save", save);
  const server = await serve(t, folder, "--paused", "--save", save);
  const frames = await framesOf(server, asLevel ? 0 : actors.length);

  const given = { frames, file: readFileSync(path).toString("base64"), playing, seconds: STEPS / 30 };
  const { differing, covered, apart, picture } = await bench.page.evaluate(async (it) => (await import("/tests/beside-three.js")).compare(it), given);
  if (LIVELING_PICTURES) writeFileSync(join(LIVELING_PICTURES, `${name}${asLevel ? "-level" : ""}.png`), picture, "base64");
  t.diagnostic(`${name}: ${(100 * differing).toFixed(1)}% differs, and joints are within ${(1000 * apart).toFixed(1)} mm`);
  assert.deepEqual(bench.errors.splice(0), []);
  assert.ok(covered > 0.02 && differing < 0.05, `${differing} of ${covered} differs`);
  assert.ok(apart < 0.004, `a joint is ${apart} m from the mixer's`);
}

test("every feature of a material looks as three.js draws it", (t) => {
  const file = join(newFolder(), "balls.gltf");
  writeFileSync(file, balls());
  return assertMatches(t, file);
});

test("an exported person looks and moves as in three.js", (t) => {
  const file = join(newFolder(), "person.glb");
  liveling("export", "person", "tall_man", "-o", file);
  return assertMatches(t, file);
});

for (const name of readdirSync(PACKED).filter((name) => name.endsWith(".glb"))) {
  test(`${name} looks and moves as in three.js`, (t) => assertMatches(t, join(PACKED, name)));
}

test("the sample models look and move as in three.js", { skip: !LIVELING_SAMPLES && "needs LIVELING_SAMPLES" }, async (t) => {
  const files = ["data/models", "cases/art"].flatMap((folder) =>
    readdirSync(join(LIVELING_SAMPLES, folder), { recursive: true }).map((name) => join(LIVELING_SAMPLES, folder, name)),
  );
  for (const path of files.filter((path) => /\.(glb|gltf|vrm)$/.test(path))) {
    await t.test(basename(path), (t) => assertMatches(t, path, /room|instanced-level/.test(path)));
  }
});

/** How many of the picture's pixels each test holds for. */
async function count({ page }, ...tests) {
  await page.locator("canvas[aria-busy=false]").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
  const pixels = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return [...context.getImageData(0, 0, image.width, image.height).data];
  }, readFileSync(await download.path()).toString("base64"));
  return tests.map((holds) => pixels.filter((_, at) => at % 4 === 0 && holds(...pixels.slice(at, at + 3))).length);
}

test("the page draws a textured OBJ level and many KTX2 props in few calls, with shadows, and a prop can be picked", async (t) => {
  const folder = newFolder();
  copyFileSync(join(PACKED, "ktx2.glb"), join(folder, "tube.glb"));
  writeFileSync(join(folder, "floor.obj"), "mtllib floor.mtl\nv -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nvt 0 0\nusemtl turf\nf 1/1 2/1 3/1 4/1\n");
  writeFileSync(join(folder, "floor.mtl"), "newmtl turf\nmap_Kd turf.png\n");
  writeFileSync(join(folder, "turf.png"), png(() => [0, 230, 0, 255]));
  const posts = 'kinds.post = { count = 25, at = "[mod(index, 5) * 1.2 m - 2.4 m, floor(index / 5) * 1.2 m - 2.4 m]", body = { make = "model", file = "tube.glb", height = "roll(1.4 m, 1.6 m)" } }';
  for (const look of [SUN, ""]) {
    writeFileSync(join(folder, "world.toml"), `${look}navigation = {}\nground.level = "floor.obj"\n${posts}`);
    const script = () => {
      const draw = WebGL2RenderingContext.prototype.drawElementsInstanced;
      WebGL2RenderingContext.prototype.drawElementsInstanced = function (...given) {
        window.mostCopies = Math.max(window.mostCopies ?? 0, given[4]);
        draw.apply(this, given);
      };
    };
    const server = await serve(t, folder, "--paused");
    const tab = await watch(t, server, { script });
    const isGreen = (red, green, blue) => green > 1.6 * Math.max(red, blue);
    const [lit, shaded, blue] = await count(tab, (...it) => isGreen(...it) && it[1] > 205, (...it) => isGreen(...it) && it[1] < 195, (red, _, blue) => blue > 2 * red + 40);
    assert.ok(lit > 500 && shaded > 100 && blue > 100, `${lit} lit, ${shaded} shaded and ${blue} blue`);
    assert.equal(await tab.page.evaluate(() => window.mostCopies), 25);
    await tab.page.mouse.click(320, 200);
    await settled(tab);
    assert.notEqual(tab.frame.selected, null);
    assert.deepEqual([tab.errors, [...tab.hosts].filter(Boolean)], [[], [new URL(server.address).host]]);
  }
});

test("the roof is lifted off whoever is followed indoors, and is put back when they are let go", async (t) => {
  const folder = newFolder();
  const slab = (half, y, material) => `usemtl ${material}\nv -${half} ${y} -${half}\nv -${half} ${y} ${half}\nv ${half} ${y} ${half}\nv ${half} ${y} -${half}\nf -4 -3 -2 -1\n`;
  writeFileSync(join(folder, "house.obj"), `mtllib house.mtl\n${slab(6, 0, "turf")}${slab(3, 2.6, "tiles")}`);
  writeFileSync(join(folder, "house.mtl"), "newmtl turf\nKd 0 0.6 0\nnewmtl tiles\nKd 0.8 0 0\n");
  const cat = 'kinds.cat = { count = 1, at = [0, 0], floor = "0 m", top_speed = "1 m/s", body = { make = "creature", fur = "#2030ff" } }';
  writeFileSync(join(folder, "world.toml"), `navigation = {}\nground.level = "house.obj"\ncamera = { directed = false, pitch = "50 deg" }\n${cat}`);
  const tab = await watch(t, await serve(t, folder, "--paused"));
  const seen = async (key) => {
    await tab.page.keyboard.press(key);
    await until(() => Boolean(tab.frame.camera.cutaway) === (key === "n"));
    await settled(tab);
    return count(tab, (red, green, blue) => red > 2 * Math.max(green, blue), (red, _, blue) => blue > 2 * red + 40);
  };
  const [[lifted, followed], [roof, hidden]] = [await seen("n"), await seen("Escape")];
  assert.ok(lifted < 20 && followed > 30 && roof > 1000 && hidden === 0, `${[lifted, followed, roof, hidden]}`);
  assert.deepEqual(tab.errors, []);
});
