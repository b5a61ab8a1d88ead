/** The page's entry point: opens an exported site's world, or else the server's gallery or its one world. */

import { connect } from "./connection";
import { visitorKey } from "./identity";
import { installer } from "./install";
import type { Programme } from "./protocol";
import type { Site } from "./site/site";
import { App } from "./app";
import { element } from "./ui/dom";
import { gallery } from "./ui/gallery";
import { Notice } from "./ui/notice";
import { windowMountPoint } from "./mount-point";

// The notice is in `index.html`, so that it shows before any script runs.
const notice = new Notice(document.getElementById("notice"));

async function start(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const key = visitorKey(query.has("watch"));
  const site = document.querySelector<HTMLMetaElement>('meta[name="liveling-site"]');
  if (site) installer.watch();
  if (site) return (await import("./site/site")).openSite(JSON.parse(site.content) as Site, key, notice);

  const response = await fetch("worlds");
  if (!response.ok) throw new Error(await response.text());
  const served = (await response.json()) as Programme;
  const wanted = query.get("world");
  const found = served.worlds.find(({ name }) => name.toLowerCase() === wanted?.toLowerCase());
  const world = served.gallery ? found : served.worlds[0];
  if (wanted !== null && !found) {
    const others = element("a", { href: "." }, [served.gallery ? "See the worlds that there are" : `Open ${served.worlds[0].title}`]);
    notice.show("broken", `There is no world called “${wanted}” here.`, "", [others]);
  } else if (world) {
    new App((listener) => connect(world.name, key, listener), windowMountPoint(notice, served.gallery));
  } else {
    document.body.prepend(gallery(served.worlds));
    notice.hide();
  }
}

start().catch((error: unknown) => notice.show("broken", "The page could not start.", String(error)));
