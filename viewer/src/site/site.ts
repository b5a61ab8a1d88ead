/** The page of an exported site: its world, its save, and its copy for use offline. */

import type { Spawn } from "../engine/engine";
import { compile, locate } from "../engine/loading";
import { Performance } from "../local/app";
import RoomWorker from "../local/worker?worker";
import type { Notice } from "../ui/notice";
import { wholeWindow } from "../mount-point";

/** What `liveling_host::site` writes into the page. */
export interface Site {
  readonly src: string;
  readonly files: string[];
  readonly spawn: Spawn;
  readonly saved: boolean;
}

const PLAIN_HTTP = "Without HTTPS it does not work offline, and one tab at a time runs it.";

/** `key` is that of the page's visitor. */
export async function openSite({ src, files, spawn, saved }: Site, key: string, notice: Notice): Promise<void> {
  const home = new URL(".", location.href);
  const address = { src: locate(src, home.href), files };
  const booking = { address, spawn, paused: false, save: saved ? home.pathname : null };
  const venue = wholeWindow(notice, false);
  const hear: typeof venue.hear = (frame) => {
    venue.hear(frame);
    if (frame.page && saved && !isSecureContext) notice.show("passing", "This site is not on HTTPS.", PLAIN_HTTP);
  };
  const module = await compile(new URL("engine.wasm", home)).finally(() => keepOffline(notice));
  const show = new Performance(new RoomWorker(), module, booking, { ...venue, hear }, { reopen: () => location.reload() });
  show.host.enter(key);
  show.rest(document.hidden);
  document.addEventListener("visibilitychange", () => show.rest(document.hidden));
}

function keepOffline(notice: Notice): void {
  if (!("serviceWorker" in navigator)) return;
  const { serviceWorker } = navigator;
  let [isKept, hasTyped] = [serviceWorker.controller?.scriptURL === new URL("offline.js", location.href).href, false];
  addEventListener("input", () => (hasTyped = true), true);
  serviceWorker.addEventListener("controllerchange", () => {
    if (isKept && hasTyped) notice.show("passing", "A new version of this site is ready. Reload the page to see it.");
    else if (isKept) location.reload();
    isKept = true;
  });
  // Registering fails where storage is forbidden, and updating fails offline. The site runs all the same.
  const registered = serviceWorker.register("offline.js", { updateViaCache: "none" });
  registered.then((registration) => (isKept ? registration.update() : null)).catch(() => {});
}
