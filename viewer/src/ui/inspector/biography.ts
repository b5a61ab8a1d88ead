/** The inspector's Stories tab: each story, with the events that caused it. */

import type { Cause, Story } from "../../protocol";
import { formatTime, element } from "../dom";
import { selectsBeing, remark } from "./parts";

function cause({ time, text, who }: Cause): HTMLElement {
  const parts = [element("time", {}, [formatTime(time)]), element("span", {}, [text])];
  return element("li", {}, [element("button", { type: "button", ...selectsBeing(who.at(0)) }, parts)]);
}

function storyArticle({ text, causes }: Story, traced: boolean): HTMLElement {
  return element("article", { class: traced ? "traced" : "" }, [
    element("h3", {}, [text]),
    element("ol", { class: "causes" }, causes.map(cause)),
  ]);
}

/** Lists the stories newest first. `traced` goes on top, even if it has dropped out of the biography. */
export function biographyTab(biography: readonly Story[], traced: Story | null): Node[] {
  const others = biography.filter(({ time, text }) => time !== traced?.time || text !== traced.text);
  const articles = others.toReversed().map((story) => storyArticle(story, false));
  if (traced) articles.unshift(storyArticle(traced, true));
  return articles.length ? articles : [remark("No story has been told of it yet.")];
}
