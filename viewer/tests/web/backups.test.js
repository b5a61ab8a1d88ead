// A site's backups, and the storage of the first release.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { live, liveling, newProfile, tempFolder, serve } from "./hosting.js";
import { named, notes, reload, stored, tank, thank } from "./aquarium-site.js";

/** The first release wrote it. Its seed is 37, and it has one coral, with `note z`. */
const FIRST = readFileSync(join(import.meta.dirname, "tank-format-1.liveling"));
const DAMAGED = FIRST.subarray(0, -100);
const seedOf = (page) => page.locator(".seed input").inputValue();

function tankOf(seed) {
  const [save, file] = ["tank.save", "tank.liveling"].map((name) => join(tempFolder(), name));
  liveling("run", "aquarium", "--for", "1s", "--seed", seed, "--save", save, "--clock", new Date().toISOString());
  liveling("export", "snapshot", "aquarium", "--save", save, "-o", file);
  return { save, bytes: readFileSync(file) };
}

/** Opens the site over this storage. */
async function inherit(t, storage) {
  const { address } = await serve(t, tank);
  const page = await (await newProfile(t)).open(`${address}licences.txt`);
  await stored(page, storage);
  await page.goto(address);
  return page;
}

function goBack(page, backup) {
  return Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: `go back to the last backup (${backup})` }).click()]);
}

async function backups(page) {
  await named(page, "Export or import").click();
  await page.locator("summary", { hasText: "Backups" }).click();
  return page.locator(".backups span").allTextContents();
}

test("the first release's storage opens whole, and a backup is restored or imported from its file", async (t) => {
  const other = tankOf("5");
  const page = await inherit(t, { bytes: FIRST, backups: { "2026-06-01": other.bytes } });
  await live(page);
  assert.deepEqual([await seedOf(page), await notes(page)], ["37", ["note z"]]);

  const replace = async () => {
    await named(page, "Replace").click();
    await page.getByText("Imported.").waitFor();
    await reload(page);
  };
  await backups(page);
  await named(page, "Restore the backup 2026-06-01").click();
  await replace();
  assert.deepEqual([await seedOf(page), await notes(page)], ["5", ["note z"]]);

  const before = (await backups(page)).find((name) => name.startsWith("before"));
  const [file] = await Promise.all([page.waitForEvent("download"), named(page, `Export the backup ${before}`).click()]);
  liveling("import", "aquarium", await file.path(), "--save", other.save);
  await page.locator("input[type=file]").setInputFiles(await file.path());
  await replace();
  assert.equal(await seedOf(page), "37");

  await named(page, "Export or import").click();
  await page.locator("input[type=file]").setInputFiles(other.save);
  await named(page, "Replace").click();
  await page.getByText("liveling export snapshot").waitFor();
});

test("going back takes the newest backup of any sort, then the one before, and deletes none", async (t) => {
  const made = { "2026-06-01": tankOf("5").bytes, "before 2026-06-01 15.30.00.250": FIRST, "2026-06-02": DAMAGED };
  const page = await inherit(t, { bytes: DAMAGED, backups: made });
  await goBack(page, "2026-06-02");
  await goBack(page, "before 2026-06-01 15.30.00.250");
  await live(page);
  assert.deepEqual([await seedOf(page), await notes(page)], ["37", ["note z"]]);
  const left = await backups(page);
  assert.deepEqual([left.slice(-3), left.filter((name) => name.startsWith("refused")).length], [Object.keys(made).toReversed(), 1]);
});

test("a backup from a clock that was ahead neither stops later ones nor counts as the newest", async (t) => {
  const page = await inherit(t, { bytes: FIRST, backups: { "2099-01-01": tankOf("5").bytes } });
  await live(page);
  await thank(page, "note a");
  const [[today], address] = [(await backups(page)).filter((name) => /^\d/.test(name)), page.url()];
  await page.goto(`${address}licences.txt`);
  await stored(page, { bytes: DAMAGED });
  await page.goto(address);
  await goBack(page, today);
  await live(page);
  assert.equal(await seedOf(page), "37");
});
