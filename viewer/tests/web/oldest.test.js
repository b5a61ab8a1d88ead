// Sites in the oldest browsers that are supported, as far as Chromium can stand in for them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { data, unsupportedBy } from "../../lint/support.js";
import { until } from "../harness.js";
import { live, liveling, newProfile, tempFolder, serve } from "./hosting.js";
import { notes, reload, tank, thank } from "./aquarium-site.js";

const files = (folder, ending) => readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(ending)).map((file) => join(folder, file));

/** Each global, and each member of one, that one of those browsers lacks. */
const LACKING = [data.api, data.javascript.builtins, { WebAssembly: data.webassembly.api }].flatMap(Object.entries).flatMap(([name, owner]) => {
  const members = Object.keys(owner).filter((member) => unsupportedBy(owner[member]));
  return unsupportedBy(owner) ? [[name]] : members.map((member) => [name, member.replace(/_static$/, ""), member.endsWith("_static") || !data.api[name]]);
});

function takeAway(lacking) {
  for (const [name, member, mayBeStatic] of lacking) {
    const owner = name === "TypedArray" ? Object.getPrototypeOf(Uint8Array) : globalThis[name];
    const holders = [mayBeStatic && owner, owner?.prototype !== undefined && owner.prototype, /^(Window|WorkerGlobalScope)$/.test(name) && globalThis];
    if (!member) delete globalThis[name];
    else for (const holder of holders.filter(Boolean)) Reflect.deleteProperty(holder, member);
  }
}

for (const world of ["aquarium", "meadow"]) {
  test(`the site of ${world} runs without what the oldest browsers lack`, async (t) => {
    const folder = tempFolder();
    liveling("export", "site", world, "-o", folder);
    // Every script, since the page's own would not reach the workers.
    for (const file of files(folder, ".js")) writeFileSync(file, `(${takeAway})(${JSON.stringify(LACKING)});\n${readFileSync(file, "utf8")}`);
    const profile = await newProfile(t);
    const page = await profile.open((await serve(t, folder)).address);
    await live(page);
    assert.equal(await page.workers()[0].evaluate(() => typeof URL.canParse), "undefined");
    for (const key of "nimo?") await page.keyboard.press(key);
    await page.locator(".settings .footer", { hasText: /^0:(?!00)/ }).waitFor({ state: "attached" });
    await Promise.all([page.waitForEvent("download"), page.keyboard.press("p")]);
    await until(() => page.evaluate(() => navigator.serviceWorker.controller !== null));
    await reload(page);
    if (world === "aquarium") {
      await thank(page, "note a");
      assert.deepEqual(await notes(page), ["note a"]);
    }
    assert.deepEqual(profile.errors, []);
  });
}

test("a site's styles ask nothing of the oldest browsers that they lack", () => {
  const css = files(tank, ".css").map((file) => readFileSync(file, "utf8")).join("");
  const { properties, selectors, types, "at-rules": rules } = data.css;
  const used = [
    [/(?<=[{;])[a-z][a-z-]*(?=:)/g, properties],
    [/(?<=:)[a-z-]+(?=[^;{}]*\{)/g, selectors],
    [/[a-z-]+(?=\()/g, { ...types, ...types.color, ...types.gradient }],
    [/(?<=@)[a-z-]+/g, rules],
  ].flatMap(([pattern, features]) => [...new Set(css.match(pattern))].map((name) => [name, features[name]]));
  assert.ok(used.length > 50);
  const lacking = used.filter(([name, feature]) => unsupportedBy(feature) && !css.includes(`-webkit-${name}`)).map(([name]) => name);
  // A prefixed name is for one browser alone. The other two only hide a scroll bar and a grip, which iOS does not draw.
  assert.deepEqual(lacking.filter((name) => !name.startsWith("-")), ["scrollbar-width", "resize"]);
  assert.doesNotMatch(css, /&/, "nested rules");
});
