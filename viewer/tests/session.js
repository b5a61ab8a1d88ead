// Gives each test a server and tabs that are closed when it ends, however it ends.

import { after, before } from "node:test";
import * as harness from "./harness.js";

let browser;
before(async () => (browser = await harness.launch()));
after(() => browser.close());

export async function serve(test, ...args) {
  const server = await harness.play(...args);
  test.after(() => server.stop());
  return server;
}

/** Opens a tab at low resolution and with reduced motion, so that it is quick even with software rendering. */
export async function visit(test, server, options) {
  const quick = { deviceScaleFactor: 0.5, reducedMotion: "reduce" };
  const tab = await harness.open(browser, server.link ?? server.address, { ...quick, ...options });
  test.after(() => tab.page.close());
  return tab;
}

/** A tab on a paused world whose first frame has been drawn. */
export async function watch(test, server, options) {
  const tab = await visit(test, server, options);
  await tab.page.locator(".app[data-state=live]").waitFor();
  await harness.settled(tab);
  return tab;
}

/** The text of each matching element that overflows the window. All are measured at the same moment. */
export function overflowing(page, selector) {
  return page.locator(selector).evaluateAll((parts, { width, height }) => {
    if (!parts.length) throw new Error("nothing to measure");
    const sticksOut = ({ left, top, right, bottom }) => left < 0 || top < 0 || right > width || bottom > height;
    return parts.filter((part) => sticksOut(part.getBoundingClientRect())).map((part) => part.textContent);
  }, page.viewportSize());
}
