// Exports the aquarium as a site, and has helpers that drive its page and its IndexedDB save.

import { dirname, join } from "node:path";
import { requiredEnv } from "../harness.js";
import { example, live, run, tempFolder } from "./hosting.js";

export const DATABASE = "liveling /some/sub%20path/ aquarium";
export const named = (within, name) => within.getByRole("button", { name, exact: true });
export const actionForm = (page) => page.locator("form.action-form");

export const tank = join(tempFolder(), "tank");
run(requiredEnv("LIVELING"), example("sh", "export site").trim().split(" ").slice(1), { cwd: dirname(tank) });

export async function visit(profile, address) {
  const page = await profile.open(address);
  await live(page);
  return page;
}

export async function submit(page, note) {
  await named(page, "Give thanks (G)").click();
  await page.getByRole("textbox", { name: "grateful" }).fill(note);
  await named(actionForm(page), "Give thanks").click();
}

/** Submits a note, and resolves once the page has accepted it. */
export async function thank(page, note) {
  await submit(page, note);
  await actionForm(page).waitFor({ state: "hidden" });
}

export async function notes(page) {
  await named(page, "Notes").click();
  await page.locator(".data-panel li").first().waitFor();
  const found = (await page.locator(".data-panel ol").textContent()).match(/note \w/g) ?? [];
  await named(page, "Close Notes").click();
  return found.sort();
}

export async function reload(page) {
  await page.reload();
  await live(page);
}

/** Reads the stored snapshot, after writing one and any `backups` that are given, as the first release laid them out. */
export function stored(page, { bytes, backups = {}, version = 1 } = {}) {
  return page.evaluate(
    async ({ name, bytes, backups, version }) => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = ({ oldVersion }) => oldVersion || ["save", "backups"].forEach((table) => opening.result.createObjectStore(table));
      const database = await done(opening);
      const change = database.transaction(["save", "backups"], "readwrite");
      const save = change.objectStore("save");
      for (const [name, bytes] of backups) change.objectStore("backups").put(Uint8Array.from(bytes), name);
      if (bytes) save.put(Uint8Array.from(bytes), "snapshot");
      const snapshot = await done(save.get("snapshot"));
      database.close();
      return [...snapshot];
    },
    { name: DATABASE, bytes: bytes && [...bytes], backups: Object.entries(backups).map(([name, bytes]) => [name, [...bytes]]), version },
  );
}
