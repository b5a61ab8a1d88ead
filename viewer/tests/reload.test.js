// An author saves a world's file while it plays.

import assert from "node:assert/strict";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DATA, settled, until } from "./harness.js";
import { serve, watch } from "./session.js";

const world = (title, more = "") => `title = "${title}"
ground = { radius = "5 m" }
[kinds.hen]
count = 2
fields.hunger = { type = "fraction", rate = "1 /min" }
${more}
`;

test("a save reloads the page's world, and a mistake shows over the last good one", async (t) => {
  const folder = join(DATA, "coop");
  const file = join(folder, "world.toml");
  mkdirSync(folder);
  writeFileSync(file, world("First"));
  const server = await serve(t, folder, "--paused");
  const tab = await watch(t, server, { deviceScaleFactor: 0.2 });
  const mistakes = tab.page.locator(".mistakes");
  await server.step(3);

  writeFileSync(file, world("Second", 'derive.worry = "hungr <b>"\nderive.need = "hungr * 2"'));
  await mistakes.getByText("world.toml:7").waitFor();
  assert.match(await mistakes.textContent(), /did you mean `hunger`/);
  assert.equal(await mistakes.locator("b").count(), 0);
  assert.equal((await server.step(1)).time, 4);
  assert.equal(await tab.page.title(), "First");

  // Many editors save by renaming.
  writeFileSync(join(folder, "new.tmp"), world("Third"));
  renameSync(join(folder, "new.tmp"), file);
  await until(async () => (await tab.page.title()) === "Third");
  await mistakes.waitFor({ state: "hidden" });
  assert.equal(tab.frame.time, 4);
  assert.deepEqual(tab.errors, []);
});

test("an edit shows what it lost, undoing it brings the beings back, and the ticker keeps its lines", async (t) => {
  const folder = join(DATA, "pond");
  const file = join(folder, "world.toml");
  // Only those with a body are on the plan.
  const body = 'body = { make = "ball" }';
  const shared = `${body}\n[actions.ring]\ntell = "The bell rings."`;
  const told = ["Visitor 1 arrives.", "The bell rings."];
  const withDucks = world("With ducks", `${shared}\n[kinds.duck]\ncount = 3\n${body}`);
  mkdirSync(folder);
  writeFileSync(file, withDucks);
  const server = await serve(t, folder, "--paused");
  const tab = await watch(t, server, { noDraw: true });
  const { page } = tab;
  const [losses, lines, dots] = [".losses", ".ticker .lines li", ".plan .drawing circle"].map((selector) => page.locator(selector));
  const marks = () => tab.panels.plan.marks.map(({ id, name, at }) => ({ id, name, at })).sort((one, other) => one.id - other.id);
  /** Saves the file, and waits until the page shows that version, with `count` beings on its plan. */
  const edit = async (text, title, count) => {
    writeFileSync(file, text);
    await until(async () => (await page.title()) === title && (await dots.count()) === count);
  };

  await page.keyboard.press("m");
  await page.getByRole("button", { name: "Ring" }).click();
  await until(() => tab.answers.length);
  await settled(tab, (await server.step(1)).time);
  assert.deepEqual(await lines.allTextContents(), told);
  assert.equal(await dots.count(), 5);
  assert.ok(await losses.isHidden());
  const before = marks();

  await edit(world("No ducks", shared), "No ducks", 2);
  await losses.waitFor();
  assert.deepEqual(await losses.getByRole("listitem").allTextContents(), ["3 members of the kind `duck`, which is gone"]);
  assert.deepEqual(await lines.allTextContents(), told);

  // Ducks that were spawned afresh would have new ids.
  await edit(withDucks, "With ducks", 5);
  await losses.waitFor({ state: "hidden" });
  assert.deepEqual(marks(), before);
  assert.deepEqual(await lines.allTextContents(), told);
  assert.deepEqual(tab.errors, []);
});

test("the owner is told of a rule that was stopped as a runaway", async (t) => {
  const folder = join(DATA, "echo");
  mkdirSync(folder);
  const echo = '[on.echo]\nwho = "hens"\nevent = ["created", "cry"]\nsteps = { times = 3, repeat = { emit = "cry" } }';
  writeFileSync(join(folder, "world.toml"), world("Echo", echo));
  const server = await serve(t, folder, "--paused");
  await server.step(1);
  const tab = await watch(t, server, { deviceScaleFactor: 0.2 });
  await tab.page.locator(".warnings code").getByText("on.echo").waitFor();
  assert.deepEqual(tab.errors, []);
});
