/** Shows the worlds that a host has, to choose from. */

import type { Poster } from "../protocol";
import { element } from "./dom";

function tile({ name, title, about, pictured }: Poster): HTMLElement {
  const slug = encodeURIComponent(name);
  const picture = pictured
    ? element("img", { class: "picture", src: `worlds/${slug}/picture`, alt: "" })
    : element("div", { class: "picture" });
  const link = element("a", { href: `?world=${slug}` }, [
    picture,
    element("h2", {}, [title]),
    element("p", {}, [about]),
  ]);
  return element("li", {}, [link]);
}

export function gallery(worlds: readonly Poster[]): HTMLElement {
  return element("main", { class: "gallery" }, [
    element("header", {}, [
      element("img", { src: "icon.svg", alt: "" }),
      element("h1", {}, ["liveling"]),
      element("p", {}, ["Small worlds that go on by themselves. Pick one to watch."]),
    ]),
    element("ul", {}, worlds.map(tile)),
  ]);
}
