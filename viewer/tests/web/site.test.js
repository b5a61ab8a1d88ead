// `export site`: each world from a plain file server, and what an export does to its folder.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { requiredEnv, until } from "../harness.js";
import { attempt, isBlue, live, liveling, newProfile, pixels, tempFolder, serve } from "./hosting.js";

const SHIPPED = join(import.meta.dirname, "../../../worlds");
const HEN = '[kinds.hen]\ncount = 1\nbody = { make = "creature" }\n';

for (const world of readdirSync(SHIPPED).filter((name) => existsSync(join(SHIPPED, name, "world.toml")))) {
  test(`the site of ${world} runs and draws, and asks no other host for anything`, async (t) => {
    const folder = tempFolder();
    liveling("export", "site", world, "-o", folder);
    const [server, viewer] = [await serve(t, folder), await newProfile(t, { viewport: { width: 320, height: 200 } })];
    const page = await viewer.open(server.address);
    await live(page);
    await page.locator(".settings .footer", { hasText: /^0:(?!00)/ }).waitFor({ state: "attached" });
    const [picture] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
    const colours = new Set(await pixels(page, readFileSync(await picture.path()))).size;
    assert.ok(colours > 50, `${colours} colours`);
    await until(() => page.evaluate(() => navigator.serviceWorker.controller !== null));
    assert.deepEqual([[...viewer.hosts], server.missed, viewer.errors], [[server.host], [], []]);
  });
}

test("a site has its seed, its dials and its pictures, keeps its title as text, can be installed and runs offline", async (t) => {
  const [world, folder] = [join(tempFolder(), "Zoë's #1 back-yard"), tempFolder()];
  const title = `</title><b>"Hens" & $1`;
  mkdirSync(join(world, "art"), { recursive: true });
  writeFileSync(join(world, "World.toml"), `\ufefftitle = '${title}'\r\nground.canvas = ["80 px", "50 px"]\r\ndials.hens = { value = 1, range = [0, 9], whole = true }\r\n`);
  writeFileSync(join(world, "mes poulés.toml"), 'kinds.hen = { count = "hens", body = { make = "image", file = "art/a hen.png" } }\npage.lists.flock = { who = "hen", columns.name = "self" }');
  liveling("export", "fish", "--seed", "1", "-o", join(world, "art/a hen.png"));
  liveling("export", "site", world, "-o", folder, "--seed", "18446744073709551615", "--set", "hens=4");
  const [server, viewer] = [await serve(t, folder), await newProfile(t)];
  const page = await viewer.open(server.address);
  await live(page);
  assert.equal(await page.title(), title);
  assert.equal(await page.locator(".seed input").inputValue(), "18446744073709551615");
  await page.getByRole("button", { name: "flock" }).click();
  await until(async () => (await page.locator(".data-panel li").count()) === 4);

  const devtools = await viewer.context.newCDPSession(page);
  const [{ errors, data }, { installabilityErrors }] = [await devtools.send("Page.getAppManifest"), await devtools.send("Page.getInstallabilityErrors")];
  assert.deepEqual([errors, JSON.parse(data).name], [[], title]);
  assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
  for (const { src, sizes } of JSON.parse(data).icons) {
    const png = readFileSync(join(folder, src));
    assert.equal(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`, sizes);
  }
  assert.deepEqual(viewer.errors, []);

  await until(() => page.evaluate(() => navigator.serviceWorker.controller !== null));
  server.stop();
  await page.reload();
  await live(page);
});

test("an export replaces the last one, and never anyone's own files", () => {
  const [home, folder] = [tempFolder(), tempFolder()];
  const tryTo = (world) => attempt(requiredEnv("LIVELING"), ["export", "site", world, "-o", folder]);
  const read = (file) => readFileSync(join(folder, file), "utf8");
  writeFileSync(join(home, "hens.toml"), HEN);
  writeFileSync(join(folder, "index.html"), "mine");
  assert.match(tryTo(join(home, "hens.toml")).stderr, /nothing was written.*: index\.html\./);
  assert.deepEqual([readdirSync(folder), read("index.html")], [["index.html"], "mine"]);

  const other = tempFolder();
  writeFileSync(join(other, "CNAME"), "mine");
  liveling("export", "site", "meadow", "-o", other);
  writeFileSync(join(other, "world/meadow/life.toml"), "edited");
  liveling("export", "site", join(home, "hens.toml"), "-o", other);
  assert.deepEqual(readdirSync(join(other, "world/meadow")), ["life.toml"]);
  assert.equal(readFileSync(join(other, "world/hens/world.toml"), "utf8"), HEN);
  assert.equal(readFileSync(join(other, "CNAME"), "utf8"), "mine");
  writeFileSync(join(other, "index.html"), "edited");
  assert.equal(attempt(requiredEnv("LIVELING"), ["export", "site", "meadow", "-o", other]).status, 2);
  assert.equal(readFileSync(join(other, "index.html"), "utf8"), "edited");
});

test("with no engine and no Rust, an export says how to get them and writes nothing", () => {
  const [folder, env] = [tempFolder(), { PATH: tempFolder(), LIVELING_CACHE: tempFolder() }];
  const tryWith = (more) => attempt(requiredEnv("LIVELING"), ["export", "site", "meadow", "-o", folder], { env: { ...env, ...more } });
  const { status, stderr } = tryWith({});
  assert.equal(status, 2);
  assert.match(stderr, /Install that from https:\/\/rustup\.rs\.\nliveling's npm package/);
  assert.match(tryWith({ LIVELING_ENGINE: import.meta.filename }).stderr, /is not WebAssembly/);
  writeFileSync(join(env.PATH, "other.wasm"), "\0asm liveling 0.0.1;");
  assert.match(tryWith({ LIVELING_ENGINE: join(env.PATH, "other.wasm") }).stderr, /is not the engine of liveling \d/);
  assert.deepEqual(readdirSync(folder), []);
});

test("a site draws its models with their pictures, and has a decoder only if one of them needs it", async (t) => {
  const packed = join(import.meta.dirname, "../../../tests/product/models/packed");
  for (const [model, decoders] of [[null, []], ["draco", ["gltf-loader"]], ["ktx2", ["basis_transcoder", "gltf-loader", "ktx2"]]]) {
    const [world, folder] = [tempFolder(), tempFolder()];
    writeFileSync(join(world, "world.toml"), `ground.radius = "2 m"\n${model ? 'kinds.post = { count = 3, body = { make = "model", file = "a.glb", height = "2 m" } }' : HEN}`);
    if (model) writeFileSync(join(world, "a.glb"), readFileSync(join(packed, `${model}.glb`)));
    liveling("export", "site", world, "-o", folder);
    const kept = readdirSync(folder, { recursive: true }).flatMap((name) => name.match(/gltf-loader|ktx2|basis_transcoder|mtoon/) ?? []);
    assert.deepEqual([...new Set(kept)].sort(), decoders);
    if (!model) continue;
    const [server, viewer] = [await serve(t, folder), await newProfile(t, { viewport: { width: 320, height: 200 } })];
    const page = await viewer.open(server.address);
    await live(page);
    await until(async () => {
      const [picture] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
      return (await pixels(page, readFileSync(await picture.path()))).some(isBlue);
    });
    assert.deepEqual([[...viewer.hosts], server.missed, viewer.errors], [[server.host], [], []]);
  }
});
