/** The inspector's sheet on stories: each with the events that made it. */

import type { Cause, Story } from "../../protocol";
import { clockTime, element } from "../dom";
import { leadsTo, remark } from "./parts";

function cause({ time, text, who }: Cause): HTMLElement {
  const parts = [element("time", {}, [clockTime(time)]), element("span", {}, [text])];
  return element("li", {}, [element("button", { type: "button", ...leadsTo(who.at(0)) }, parts)]);
}

function chapter({ text, causes }: Story, traced: boolean): HTMLElement {
  return element("article", { class: traced ? "traced" : "" }, [
    element("h3", {}, [text]),
    element("ol", { class: "causes" }, causes.map(cause)),
  ]);
}

/** Newest first, but led by the `traced` story, even if the being's short biography has let it go. */
export function biographySheet(biography: readonly Story[], traced: Story | null): Node[] {
  const others = biography.filter(({ time, text }) => time !== traced?.time || text !== traced.text);
  const chapters = others.toReversed().map((story) => chapter(story, false));
  if (traced) chapters.unshift(chapter(traced, true));
  return chapters.length ? chapters : [remark("No story has been told of it yet.")];
}
