// An exported aquarium's save: across reloads, offline, between tabs, and when it is damaged.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../harness.js";
import { hide, INSECURE, live, liveling, newProfile, tempFolder, serve } from "./hosting.js";
import { DATABASE, named, notes, reload, actionForm, stored, submit, tank, thank, visit } from "./aquarium-site.js";

test("a tank survives a reload, also offline and with two tabs open", async (t) => {
  const [server, profile] = [await serve(t, tank), await newProfile(t)];
  await profile.context.addInitScript(() => isSecureContext && (navigator.storage.persist = async () => (window.askedToPersist = true)));
  const first = await visit(profile, server.address);
  assert.ok(await first.evaluate(() => window.askedToPersist));
  await thank(first, "note a");
  await reload(first);
  assert.deepEqual(await notes(first), ["note a"]);

  await until(() => first.evaluate(() => navigator.serviceWorker.controller !== null));
  server.stop();
  const second = await visit(profile, `${server.address}index.html?from=elsewhere`);
  await Promise.all([thank(first, "note b"), thank(second, "note c")]);
  for (const page of [first, second]) assert.deepEqual(await notes(page), ["note a", "note b", "note c"]);

  // The second takes over when the first reloads, hands back while it is hidden, and takes over for good.
  await reload(first);
  await thank(first, "note d");
  await hide(second, true);
  const holders = () => first.evaluate(async () => (await navigator.locks.query()).pending.filter(({ name }) => name.startsWith("liveling")).length);
  await until(async () => (await holders()) === 0);
  await reload(first);
  await thank(first, "note e");
  await first.close();
  await hide(second, false);
  await reload(second);
  assert.deepEqual(await notes(second), ["note a", "note b", "note c", "note d", "note e"]);
  assert.deepEqual(profile.errors.filter((error) => !/fetching the script/.test(error)), []);
});

test("a tab that watched goes on with the tank when the one that ran it closes", async (t) => {
  const [server, profile] = [await serve(t, tank), await newProfile(t)];
  const first = await visit(profile, server.address);
  const second = await visit(profile, server.address);
  await thank(first, "note a");
  await named(second, "Pause").click();
  await named(first, "Play").waitFor();
  await first.close();
  await named(second, "Pause").waitFor();
  await thank(second, "note b");
  await hide(second, true);
  await hide(second, false);
  assert.deepEqual(await notes(second), ["note a", "note b"]);
});

/** Runs in a page. While `window.cut` names them, its `acts` or its `answers` are lost, until the world moves to another tab. */
function dropMessages() {
  window.Worker = class extends Worker {
    postMessage(message) {
      if (window.cut !== "acts" || !message.order?.request?.act) super.postMessage(message);
    }

    set onmessage(hear) {
      super.onmessage = (event) => {
        if (event.data === "dismissed") window.cut = null;
        if (window.cut !== "answers") hear(event);
      };
    }
  };
}

for (const cut of ["answers", "acts"]) {
  test(`a note is planted once when the leading tab closes and its ${cut} are lost`, async (t) => {
    const [server, profile] = [await serve(t, tank), await newProfile(t)];
    await profile.context.addInitScript(dropMessages);
    const [first, second] = [await visit(profile, server.address), await visit(profile, server.address)];
    await second.evaluate((cut) => (window.cut = cut), cut);
    await submit(second, "note a");
    if (cut === "answers") await until(async () => Buffer.from(await stored(first)).includes("note a"));
    await named(actionForm(second), "Give thanks").click();
    await first.close();
    await actionForm(second).waitFor({ state: "hidden" });
    assert.deepEqual(await notes(second), ["note a"]);
    // The same words, meant a second time.
    await thank(second, "note a");
    await reload(second);
    assert.deepEqual(await notes(second), ["note a", "note a"]);
  });
}

test("a keeper is warned when the browser may delete the save, and can export it or install the site", async (t) => {
  const [server, profile] = [await serve(t, tank), await newProfile(t)];
  await profile.context.addInitScript(() => (navigator.storage.persist = async () => localStorage.promised === "yes"));
  const page = await visit(profile, server.address);
  const warning = page.locator(".eviction");
  await thank(page, "note a");
  await warning.getByText("This browser may delete your save").waitFor();
  const [copy] = await Promise.all([page.waitForEvent("download"), named(warning, "Export a copy").click()]);
  assert.ok(readFileSync(await copy.path()).includes("note a"));
  await reload(page);
  await named(page, "Export or import").click();
  await page.locator(".data-panel").getByText("may delete your save").waitFor();
  await named(page, "Close File").click();
  assert.ok(await warning.isHidden());

  await page.clock.setFixedTime(Date.now() + 8 * 86_400_000);
  await reload(page);
  await page.evaluate(() => dispatchEvent(Object.assign(new Event("beforeinstallprompt"), { prompt: async () => (localStorage.promised = "yes") })));
  await named(warning, "Install").click();
  await warning.waitFor({ state: "hidden" });
  await reload(page);
  await named(page, "Export or import").click();
  assert.doesNotMatch(await page.locator(".data-panel").textContent(), /may delete/);
});

test("a note is confirmed only once it is stored", async (t) => {
  const page = await visit(await newProfile(t), (await serve(t, tank)).address);
  await page.evaluate(async (name) => {
    const opening = indexedDB.open(name);
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const save = opening.result.transaction("save", "readwrite").objectStore("save");
    const hold = () => window.letGo || (save.get("revision").onsuccess = hold);
    hold();
  }, DATABASE);
  await submit(page, "note a");
  await page.waitForTimeout(500);
  assert.ok(await actionForm(page).isVisible());
  await page.evaluate(() => (window.letGo = true));
  await actionForm(page).waitFor({ state: "hidden" });
  assert.ok(Buffer.from(await stored(page)).includes("note a"));
});

test("a tank from the command line catches up, moves by its file both ways, and outlives a new export", async (t) => {
  const [home, site] = [tempFolder(), tempFolder()];
  const [save, file] = [join(home, "tank.save"), join(home, "tank.liveling")];
  liveling("run", "aquarium", "--for", "1s", "--seed", "37", "--save", save, "--clock", new Date(Date.now() - 3 * 86_400_000).toISOString());
  liveling("export", "snapshot", "aquarium", "--save", save, "-o", file);
  liveling("export", "site", "aquarium", "-o", site);
  const [server, profile] = [await serve(t, site), await newProfile(t)];
  const page = await profile.open(`${server.address}licences.txt`);
  await stored(page, { bytes: readFileSync(file) });
  await page.goto(server.address);
  await page.locator(".welcome", { hasText: /3 days/ }).waitFor();
  assert.equal(await page.locator(".seed input").inputValue(), "37");
  await thank(page, "note a");

  await named(page, "Export or import").click();
  const [exported] = await Promise.all([page.waitForEvent("download"), named(page, "Export").click()]);
  liveling("import", "aquarium", await exported.path(), "--save", save);
  liveling("export", "list", "aquarium", "notes", "--save", save, "-o", join(home, "notes.txt"));
  assert.match(readFileSync(join(home, "notes.txt"), "utf8"), /note a/);
  await page.locator("input[type=file]").setInputFiles(file);
  await named(page, "Replace").click();
  await page.getByText("Imported. The world as it was is among the backups.").waitFor();

  await until(() => page.evaluate(() => navigator.serviceWorker.controller !== null));
  writeFileSync(join(home, "aquarium.toml"), 'extends = "aquarium"\ntitle = "Second edition"');
  liveling("export", "site", join(home, "aquarium.toml"), "-o", site);
  await page.reload();
  await page.getByRole("heading", { name: "Second edition" }).waitFor();
  assert.deepEqual(await notes(page), ["note a"]);
  assert.equal(await page.evaluate(async () => (await caches.keys()).length), 1);
});

test("a damaged save or a newer one is refused and left as it is, and a backup leads out", async (t) => {
  const [server, profile] = [await serve(t, tank), await newProfile(t)];
  const page = await visit(profile, server.address);
  const seed = await page.locator(".seed input").inputValue();
  const spoil = async (how) => {
    await page.goto(`${server.address}licences.txt`);
    const before = await stored(page, how);
    await page.goto(server.address);
    await page.locator(".notice[data-kind=broken]").waitFor();
    assert.deepEqual(await stored(page, { version: how.version }), before);
    return page.locator(".notice").textContent();
  };
  assert.match(await spoil({ bytes: (await stored(page)).slice(0, -100) }), /left as it is: the snapshot is damaged/);
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Set it aside" }).click()]);
  await live(page);
  assert.equal(await page.locator(".seed input").inputValue(), seed);
  await named(page, "Export or import").click();
  await page.getByText("Backups", { exact: true }).click();
  await page.getByRole("button", { name: "Export the backup refused" }).waitFor();
  assert.match(await spoil({ version: 2 }), /newer version/);
});

test("over plain HTTP a tank is kept, says what it lacks, and stops before it writes over another tab", async (t) => {
  const [server, profile] = [await serve(t, tank), await newProfile(t)];
  const address = server.address.replace("127.0.0.1", INSECURE);
  const first = await visit(profile, address);
  await first.getByText("does not work offline").waitFor();
  await thank(first, "note a");
  await named(first, "Give thanks (G)").click();
  await first.getByRole("textbox", { name: "grateful" }).fill("note x");
  const second = await visit(profile, address);
  await thank(second, "note b");
  await actionForm(first).evaluate((form) => form.requestSubmit());
  await first.getByText("has been opened in another tab").waitFor();
  await reload(first);
  assert.deepEqual(await notes(first), ["note a", "note b"]);
});
