/** Asks the host what it has to show, and opens the gallery or one world. */

import { connect } from "./connection";
import { visitorKey } from "./identity";
import type { Programme } from "./protocol";
import { Theatre } from "./theatre";
import { gallery } from "./ui/gallery";
import { Notice } from "./ui/notice";
import { wholeWindow } from "./venue";

// It is in `index.html`, so that it shows before any script runs.
const notice = new Notice(document.getElementById("notice"));

async function start(): Promise<void> {
  const response = await fetch("worlds");
  if (!response.ok) throw new Error(await response.text());
  const programme = (await response.json()) as Programme;
  const query = new URLSearchParams(location.search);
  const wanted = query.get("world");
  const world = programme.gallery
    ? programme.worlds.find(({ name }) => name === wanted)
    : programme.worlds[0];
  if (world) {
    const key = query.has("watch") ? null : visitorKey();
    new Theatre((listener) => connect(world.name, key, listener), wholeWindow(notice, programme.gallery));
  } else {
    document.body.prepend(gallery(programme.worlds));
    notice.hide();
  }
}

start().catch((error: unknown) => notice.show("broken", "The page could not start.", String(error)));
