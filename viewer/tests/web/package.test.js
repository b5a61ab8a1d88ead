// The tarball of `npm pack`, in a new project with no Rust: its commands, its API and its element.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { png } from "../art.js";
import { requiredEnv, until } from "../harness.js";
import { attempt, example, hide, isBlue, live, liveling, newProfile, pixels, run, tempFolder, serve } from "./hosting.js";

const VIEWER = join(import.meta.dirname, "../..");
const FIELD = `ground.canvas = ["80 px", "50 px"]
  dials.pace = { value = "0.2 s", range = ["0.1 s", "1 h"] }
  kinds.dot = { count = 2, mind = { ladder = ["tick"] } }
  activities.tick = { steps = [{ wait = "pace" }], tell = "{self} ticks." }`;

const [project, tools] = [tempFolder(), tempFolder()];
const installed = join(project, "node_modules/liveling");
const write = (file, content) => writeFileSync(join(project, file), content);
write("package.json", '{"type": "module"}');
const tarball = run("npm", ["pack", "--silent", requiredEnv("LIVELING_PACKAGE")], { cwd: project }).trim();
run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`], { cwd: project });
symlinkSync(process.execPath, join(tools, "node"));
const { load, WorldError } = await import(pathToFileURL(join(installed, "dist/index.js")));

function tree(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name)).sort();
  return new Map(paths.map((path) => [path.slice(folder.length), readFileSync(path).toString("base64")]));
}

/** Serves a page of the project's that uses the element as a plain module. */
async function embed(t, body, options) {
  write("index.html", `<!doctype html><title>Mine</title><link rel="icon" href="data:,">
    <script type="module" src="node_modules/liveling/dist/element.js"></script>${body}`);
  const [server, viewer] = [await serve(t, project), await newProfile(t, options)];
  await viewer.context.addInitScript(() => {
    window.heard = [];
    const note = ({ type, target, detail, error }) => window.heard.push({ type, id: target.id, detail, mistakes: error?.mistakes, message: error?.message });
    for (const type of ["ready", "happen", "error"]) document.addEventListener(type, note, true);
  });
  const page = await viewer.open(server.address);
  const heard = (id, type) => page.evaluate(([id, type]) => window.heard.filter((it) => it.id === id && it.type === type), [id, type]);
  return { page, viewer, heard };
}

test("the engine is under 2.5 MB compressed, and the package needs no other", () => {
  const { length } = gzipSync(readFileSync(join(installed, "dist/engine.wasm")), { level: 9 });
  assert.ok(length < 2_500_000, `${length} bytes`);
  assert.deepEqual(readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith(".")), ["liveling"]);
});

test("the package and its sites carry the licences of all that is in them", () => {
  run(join(project, "node_modules/.bin/liveling"), ["export", "site", "flock", "-o", "licensed"], { cwd: project });
  const words = (file) => readFileSync(file, "utf8").replace(/\s+/g, " ").trim();
  const own = ["../LICENSE-MIT", "../LICENSE-APACHE", "node_modules/three/LICENSE", "node_modules/lucide/LICENSE", "node_modules/@fontsource-variable/nunito/LICENSE"];
  // The engine names a crate's files wherever that could panic.
  const crates = new Set(readFileSync(join(installed, "dist/engine.wasm"), "latin1").match(/(?<=registry[/\\]src[/\\][\w.-]+[/\\])[\w-]+-\d+\.\d+\.\d+/g));
  assert.ok(crates.size > 10);
  for (const notices of [join(installed, "dist/licences.txt"), join(project, "licensed/licences.txt")].map(words)) {
    assert.deepEqual(own.filter((file) => !notices.includes(words(join(VIEWER, file)))), []);
    assert.deepEqual([...crates].filter((crate) => !notices.includes(`- ${crate.replace(/-(?=[\d.]+$)/, " ")}`)), []);
  }
});

test("new, check and export site do with no Rust just what the native commands do", () => {
  const model = join(project, "creature.glb");
  liveling("export", "creature", "-o", model);
  const sides = [[requiredEnv("LIVELING"), process.env], [join(project, "node_modules/.bin/liveling"), { PATH: tools }]];
  const [native, packaged] = sides.map(([program, env]) => {
    const cwd = tempFolder();
    mkdirSync(join(cwd, "leaky"));
    writeFileSync(join(cwd, "mes poulés.toml"), "\ufeff[kinds.hen]\r\ncuont = 3\r\n");
    writeFileSync(join(cwd, "secret.png"), "");
    symlinkSync(join(cwd, "secret.png"), join(cwd, "leaky/art.png"));
    writeFileSync(join(cwd, "leaky/world.toml"), 'ground.canvas = ["9 px", "9 px"]\nkinds.a.body = { make = "image", file = "art.png" }');
    const commands = [
      [0, "new", "a yard é"],
      [2, "new", "a yard é"],
      [0, "new", "copy", "--from", "drift"],
      [0, "schema", "copy"],
      [0, "check", "a yard é"],
      [0, "check", "copy/world.toml", "--json"],
      [2, "check", "mes poulés.toml"],
      [2, "check", "mes poulés.toml", "--json"],
      [2, "check", "leaky"],
      [2, "check", "medow"],
      [0, "check", model],
      [0, "export", "site", "a yard é", "-o", "site", "--seed", "5"],
      [2, "export", "site", "copy", "-o", "site", "--set", "nothing=1"],
      [2, "export", "site", "copy", "-o", "secret.png"],
    ];
    const said = commands.map(([status, ...args]) => {
      const outcome = attempt(program, args, { cwd, env });
      assert.equal(outcome.status, status, `${args.join(" ")}: ${outcome.stderr}`);
      return JSON.stringify(outcome).replaceAll("npx liveling", "liveling");
    });
    return { said, files: tree(cwd) };
  });
  assert.deepEqual(packaged.said, native.said);
  assert.deepEqual([...packaged.files.keys()], [...native.files.keys()]);
  assert.deepEqual([...native.files.keys()].filter((path) => packaged.files.get(path) !== native.files.get(path)), []);
  assert.equal(attempt(sides[1][0], ["play"], { env: sides[1][1] }).status, 2);
});

test("the headless API has the native history, through inputs and a save", async () => {
  const inputs = [{ visitor: "a", action: "join", at: [1.1, 0, 2.3] }, { visitor: "a", action: "move", direction: [0.1, 0, 0.7] }];
  write("inputs.jsonl", inputs.map((input) => JSON.stringify({ time: 0, ...input })).join("\n"));
  const flags = ["--seed", "3", "--inputs", join(project, "inputs.jsonl"), "--events", join(project, "events.jsonl")];
  const { hash } = JSON.parse(liveling("run", "heath", "--for", "4s", "--json", ...flags));
  const told = readFileSync(join(project, "events.jsonl"), "utf8").trim().split("\n").map((line) => JSON.parse(line).text);

  const first = await load("heath", { seed: 3 });
  for (const input of inputs) first.send(input);
  first.step(60);
  const second = await load("heath", { snapshot: first.save() });
  second.step(60);
  assert.deepEqual([second.hash(), second.time, second.losses], [hash, 4, []]);
  assert.deepEqual([...first.events(), ...second.events()].map(({ text }) => text), told);
  assert.deepEqual(second.positions(), Float32Array.from(second.beings().flatMap(({ position }) => position)));
  assert.ok(second.things().length > 0);
});

test("the headless API takes a world's text and a host's inputs, and refuses with the cause", async () => {
  const world = await load({ "world.toml": 'dials.many = { value = 1, range = [0, 9], whole = true }\nkinds.hen = { count = "many", fields.eggs = 2 }' }, { dials: { many: 3 } });
  const id = world.send({ action: "host.add", kind: "hen", at: [1, 0, 2], with: { eggs: 5 } });
  assert.deepEqual([world.beings().length, world.field(id, "eggs"), world.field(id, "holding"), world.field(id, "kind")], [4, 5, null, "hen"]);
  assert.throws(() => world.field(id, "egs"), { name: "WorldError", message: /did you mean `eggs`/ });
  assert.deepEqual(world.beings().find((hen) => hen.id === id).position, [1, 0, 2]);
  const hash = world.hash();
  for (const refused of [() => world.send({ action: "fly" }), () => world.send({}), () => world.step(-1), () => world.step(0.5)]) {
    assert.throws(refused, WorldError);
  }
  assert.equal(world.hash(), hash);
  await assert.rejects(load("meadow", { snapshot: world.save().slice(0, -1) }), /damaged/);
  await assert.rejects(load("meadow", { seed: -1 }), /a seed is a whole number/);
  await assert.rejects(load({ "world.toml": "[kinds.hen]\ncuont = 1" }), ({ mistakes }) => mistakes[0].line === 2);
  world.dispose();
  assert.throws(() => world.step(), /disposed/);
  await import(pathToFileURL(join(installed, "dist/element.js")));
});

test("`field` says what a being holds", async () => {
  const world = await load({ "world.toml": `kinds = { egg.thing = true, hen.mind.ladder = ["carry"] }
    activities.carry.steps = [{ take = "brown" }, { wait = "1 h" }]
    cast = { ada = { kind = "hen", at = [1, 2] }, brown = { kind = "egg", at = [1, 2] } }` });
  world.step(30);
  const [[hen], [egg]] = [world.beings(), world.things()];
  assert.deepEqual([world.field(hen.id, "holding"), world.field(egg.id, "holder")], [egg.id, hen.id]);
});

test("the manual's scripts fit the types, and the one for Node runs", () => {
  write("script.js", example("js", "writeFile"));
  assert.match(run(process.execPath, ["script.js"], { cwd: project }), /^60 /m);
  write("sketch.ts", example("js", "getContext").replace('getContext("2d")', "$&!").replace('querySelector("canvas")', "$&!"));
  write("listener.ts", `import "liveling/element";
    document.querySelector("liveling-world")?.addEventListener("happen", ({ detail }) => detail.who[0].toFixed());
    // @ts-expect-error An input needs an action.
    void document.createElement("liveling-world").send({});`);
  const flags = "--noEmit --strict --module nodenext --target es2022 --lib es2022,dom --skipDefaultLibCheck sketch.ts listener.ts";
  run(process.execPath, [join(VIEWER, "node_modules/typescript/bin/tsc"), ...flags.split(" ")], { cwd: project });
});

test("the manual's element runs as a plain module, and its sketch through a bundler", async (t) => {
  write("plain.html", `<link rel="icon" href="data:,">${example("html", "<liveling-world")}`);
  write("sketch.js", example("js", "getContext"));
  write("field.toml", FIELD);
  write("index.html", `<link rel="icon" href="data:,"><canvas></canvas><liveling-world src="../field.toml"></liveling-world>
    <script type="module" src="sketch.js"></script><script type="module">import "liveling/element";</script>`);
  await build({ root: project, base: "./", configFile: false, logLevel: "error" });
  const [server, viewer] = [await serve(t, project), await newProfile(t)];
  const plain = await viewer.open(`${server.address}plain.html`);
  await plain.locator("body > p", { hasText: /\w+ \w+/ }).waitFor();
  await plain.close();
  const bundled = await viewer.open(`${server.address}dist/`);
  await live(bundled);
  const sketch = () => bundled.locator("body > canvas").evaluate((canvas) => canvas.toDataURL());
  const drawn = new Set();
  await until(async () => drawn.add(await sketch()).size > 2);
  assert.deepEqual([[...viewer.hosts], server.missed, viewer.errors], [[server.host], [], []]);
});

test("elements leave the page its scrolling, keys, title and styles, rest out of sight, and go when removed", async (t) => {
  write("field.toml", FIELD);
  const { page, viewer, heard } = await embed(t, `<style>html { font-size: 62.5% } body { margin: 0; letter-spacing: 9px }</style>
    <liveling-world id="top" src="field.toml" seed="5" dials="pace=0.1 s" controls input></liveling-world>
    <div style="height: 2000px"></div><liveling-world id="bottom" src="field.toml"></liveling-world>`);
  const [top, bottom] = [page.locator("#top"), page.locator("#bottom")];
  const ticks = async (id) => (await heard(id, "happen")).length;
  const stands = async (id) => {
    const before = await ticks(id);
    await page.waitForTimeout(500);
    return before === (await ticks(id));
  };
  await until(async () => (await ticks("top")) > 4);
  const [{ detail }, , later] = await heard("top", "happen");
  assert.deepEqual([detail.event, detail.who.length, later.detail.time < 0.2], ["tick", 1, true]);
  assert.deepEqual([await top.locator(".seed input").inputValue(), await ticks("bottom")], ["5", 0]);
  const style = await top.locator("h1").evaluate((title) => [getComputedStyle(title).fontSize, getComputedStyle(title.parentNode).letterSpacing]);
  assert.deepEqual(style, ["19.2px", "normal"]);
  assert.deepEqual(await page.evaluate(() => [document.title, document.styleSheets.length, document.documentElement.attributes.length]), ["Mine", 1, 0]);

  await page.keyboard.press("m");
  assert.ok(await top.locator(".plan").isHidden());
  await page.mouse.click(400, 100);
  await page.keyboard.press("m");
  await top.locator(".plan").waitFor();
  await page.keyboard.press("m");
  await page.mouse.wheel(0, 5000);
  await until(async () => (await ticks("bottom")) > 0);
  await until(() => stands("top"));
  assert.ok(await bottom.locator(".toolbar").isHidden());
  await hide(page, true);
  await until(() => stands("bottom"));
  await hide(page, false);
  await until(async () => !(await stands("bottom")));

  await bottom.evaluate((world) => world.setAttribute("dials", "pace=1 h"));
  await until(() => stands("bottom"));
  assert.match(await bottom.evaluate((world) => world.send({ action: "fly" }).catch(String)), /WorldError: .*no action `fly`/);
  assert.equal(typeof (await bottom.evaluate((world) => world.send({ action: "host.add", kind: "dot" }))), "number");
  const isLost = await bottom.evaluate(async (world) => {
    const context = world.shadowRoot.querySelector("canvas").getContext("webgl2");
    await document.body.append(world);
    const wasKept = !context.isContextLost();
    await world.remove();
    return wasKept && context.isContextLost();
  });
  assert.ok(isLost);
  await until(() => page.workers().length === 1);
  assert.deepEqual([(await heard("bottom", "ready")).length, viewer.errors], [1, []]);
});

test("an element loads a folder, shows mistakes, lets the page through, and keeps a save", async (t) => {
  mkdirSync(join(project, "a pen"));
  write("a pen/world.toml", 'ground.size = ["3 m", "3 m"]\ncamera.directed = false\nkinds.hen = { count = 1, at = [0, 0] }');
  write("a pen/looks.toml", 'look.transparent = true\nkinds.hen.body = { make = "creature" }');
  write("a pen/wrong.toml", "\n[kinds.fox]\ncuont = 1");
  write("field.toml", `${FIELD}\nlook.transparent = true`);
  const { page, heard } = await embed(t, `<body style="background: #123456"><style>liveling-world { width: 192px }</style>
    <liveling-world id="pen" src="a pen/" paused></liveling-world><liveling-world id="field" src="field.toml" save></liveling-world>
    <liveling-world id="wrong" src="a pen" files="looks.toml, wrong.toml"></liveling-world><liveling-world id="lost" src="nowhere/"></liveling-world>`, { deviceScaleFactor: 1, noDraw: false });
  const failure = async (id) => (await until(async () => (await heard(id, "error"))[0]));
  assert.deepEqual((await failure("wrong")).mistakes.map(({ file, line }) => [file, line]), [["a pen/wrong.toml", 3]]);
  await page.locator("#wrong").getByText("did you mean `count`").waitFor();
  assert.match((await failure("lost")).message, /nowhere\/world\.toml: there is no such file/);

  const shown = async (id) => pixels(page, await page.locator(id).screenshot());
  await live(page.locator("#pen"));
  await live(page.locator("#field"));
  const pen = await until(() => shown("#pen").then((all) => new Set(all).size > 50 && all));
  assert.ok(pen.filter((colour) => colour === "#123456").length > 0.8 * pen.length);
  assert.equal((await shown("#field"))[0], "#123456");

  const send = (input) => page.locator("#field").evaluate((world, input) => world.send(input), input);
  const being = await send({ action: "host.add", kind: "dot" });
  // The same page by its other address, and out of sight, with a seed that a save has no use for.
  await page.goto(`${page.url()}index.html`);
  await page.locator("#field").evaluate((world) => Object.assign(world.style, { display: "none" }) && world.setAttribute("seed", "abc"));
  await send({ action: "host.remove", being });
  await assert.rejects(send({ action: "host.remove", being }));
});

test("`warnings` names a rule that was stopped as a runaway", async () => {
  const world = await load({ "world.toml": `kinds.hen.count = 3
    on.echo = { who = "hens", event = ["created", "cry"], steps = { times = 3, repeat = { emit = "cry" } } }` });
  assert.deepEqual(world.warnings(), []);
  world.step(30);
  assert.match(world.warnings().join(), /`on.echo` were stopped/);
});

test("the element fetches a level's materials and pictures, and a decoder only for a world that needs it", async (t) => {
  mkdirSync(join(project, "art"));
  write("art/floor.obj", "mtllib floor.mtl\nv -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nvt 0 0\nusemtl tile\nf 1/1 2/1 3/1 4/1\n");
  write("art/floor.mtl", "newmtl tile\nmap_Kd tile.png\n");
  write("art/tile.png", png(() => [0, 0, 255, 255]));
  write("art/floor.toml", 'navigation = {}\nground.level = "floor.obj"');
  write("art/tube.glb", readFileSync(join(VIEWER, "../tests/product/models/packed/ktx2.glb")));
  write("art/tube.toml", 'ground.radius = "2 m"\nkinds.post = { count = 3, body = { make = "model", file = "tube.glb", height = "2 m" } }');
  for (const world of ["floor", "tube"]) {
    const { page, viewer } = await embed(t, `<liveling-world src="art/${world}.toml" paused></liveling-world>`, { noDraw: false });
    await until(async () => (await pixels(page, await page.locator("canvas.screen").screenshot())).some(isBlue));
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name).join());
    assert.deepEqual([fetched.includes("ktx2"), fetched.includes("mtoon"), viewer.hosts.size, viewer.errors], [world === "tube", false, 1, []]);
  }
});
