// An author saves a world's file while it plays.

import assert from "node:assert/strict";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DATA, until } from "./harness.js";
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
