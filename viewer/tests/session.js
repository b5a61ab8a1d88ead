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

/** With few pixels and no glides to wait for, a tab is quick even when drawn in software. */
export async function visit(test, server, options) {
  const quick = { deviceScaleFactor: 0.5, reducedMotion: "reduce" };
  const tab = await harness.open(browser, server.address, { ...quick, ...options });
  test.after(() => tab.page.close());
  return tab;
}

/** A tab on a paused world whose first frame has been drawn. */
export async function watch(test, server, options) {
  const tab = await visit(test, server, options);
  await tab.page.locator(".theatre[data-state=live]").waitFor();
  await harness.settled(tab);
  return tab;
}
