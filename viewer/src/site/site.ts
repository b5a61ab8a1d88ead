/** Starts an exported site: its world, its save and its service worker. */

import type { Spawn } from "../engine/engine";
import { compile, resolveSource } from "../engine/loading";
import { LocalApp } from "../local/app";
import WorldWorker from "../local/worker?worker";
import type { Notice } from "../ui/notice";
import { windowMountPoint } from "../mount-point";

/** What `liveling_host::site` writes into the page. */
export interface Site {
  readonly src: string;
  readonly files: string[];
  readonly spawn: Spawn;
  readonly saved: boolean;
}

const PLAIN_HTTP = "Without HTTPS it does not work offline, and one tab at a time runs it.";

/** `key` identifies this page's visitor: see `identity.ts`. */
export async function openSite({ src, files, spawn, saved }: Site, key: string, notice: Notice): Promise<void> {
  const base = new URL(".", location.href);
  const address = { src: resolveSource(src, base.href), files };
  const config = { address, spawn, paused: false, save: saved ? base.pathname : null };
  const mountPoint = windowMountPoint(notice, false);
  const onFrame: typeof mountPoint.onFrame = (frame) => {
    mountPoint.onFrame(frame);
    if (frame.page && saved && !isSecureContext) notice.show("toast", "This site is not on HTTPS.", PLAIN_HTTP);
  };
  const module = await compile(new URL("engine.wasm", base)).finally(() => registerServiceWorker(notice));
  const app = new LocalApp(new WorldWorker(), module, config, { ...mountPoint, onFrame }, { reopen: () => location.reload() });
  app.host.enter(key);
  app.setSuspended(document.hidden);
  document.addEventListener("visibilitychange", () => app.setSuspended(document.hidden));
}

function registerServiceWorker(notice: Notice): void {
  if (!("serviceWorker" in navigator)) return;
  const { serviceWorker } = navigator;
  let [isCached, hasTyped] = [serviceWorker.controller?.scriptURL === new URL("offline.js", location.href).href, false];
  addEventListener("input", () => (hasTyped = true), true);
  serviceWorker.addEventListener("controllerchange", () => {
    if (isCached && hasTyped) notice.show("toast", "A new version of this site is ready. Reload the page to see it.");
    else if (isCached) location.reload();
    isCached = true;
  });
  // Registering fails where storage is forbidden, and updating fails offline. The site runs all the same.
  const registered = serviceWorker.register("offline.js", { updateViaCache: "none" });
  registered.then((registration) => (isCached ? registration.update() : null)).catch(() => {});
}
