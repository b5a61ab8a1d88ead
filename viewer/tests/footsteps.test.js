// The sound of a footstep on each ground, rendered off line in Chromium and measured.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import typescript from "typescript";
import { launch } from "./harness.js";

/** Runs in the page. Gives the means of eight steps: the peak, the middle of the power in hertz, and the seconds that hold 95% of it. */
async function measure([module, surface, distance]) {
  const { Footsteps } = await import(module);
  const [rate, steps] = [44_100, 8];
  const mean = { peak: 0, pitch: 0, lasts: 0 };
  for (let step = 0; step < steps; step++) {
    const context = Object.assign(new OfflineAudioContext(1, rate / 2, rate), { resume() {} });
    globalThis.AudioContext = function () {
      return context;
    };
    new Footsteps().play(surface, 0, distance);
    const samples = (await context.startRendering()).getChannelData(0);
    const power = samples.reduce((sum, sample) => sum + sample ** 2, 0);
    const slopes = samples.reduce((sum, sample, at) => sum + (sample - (samples[at - 1] ?? 0)) ** 2, 0);
    let sofar = 0;
    mean.peak += Math.max(...samples.map(Math.abs)) / steps;
    mean.pitch += (Math.sqrt(slopes / power) * rate) / (2 * Math.PI) / steps;
    mean.lasts += samples.findIndex((sample) => (sofar += sample ** 2) > 0.95 * power) / rate / steps;
  }
  return mean;
}

test("a footstep can be heard, sounds different on each ground, and fades with distance", async (t) => {
  const source = await readFile(new URL("../src/footsteps.ts", import.meta.url), "utf8");
  const { outputText } = typescript.transpileModule(source, { compilerOptions: { module: "esnext", target: "esnext" } });
  const module = `data:text/javascript,${encodeURIComponent(outputText)}`;
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.mouse.click(1, 1);
  await page.evaluate(() => {
    let seed = 1;
    Math.random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  });

  const heard = [];
  for (const surface of ["grass", "earth", "gravel", "flags", "boards"]) {
    const sound = { surface, ...(await page.evaluate(measure, [module, surface, 4])) };
    t.diagnostic(JSON.stringify(sound));
    assert.ok(sound.peak > 0.02 && sound.peak < 0.5, JSON.stringify(sound));
    for (const other of heard) {
      const ratios = ["pitch", "lasts"].map((key) => Math.max(sound[key] / other[key], other[key] / sound[key]));
      assert.ok(Math.max(...ratios) > 1.3, JSON.stringify([sound, other]));
    }
    heard.push(sound);
  }
  assert.ok((await page.evaluate(measure, [module, "grass", 15])).peak < heard[0].peak / 3);
});
