/** The ticker: a log of events under the latest stories. Unfolding it also shows the less important lines (asides). */

import { BookOpen, ChevronsUpDown } from "lucide";
import type { Send } from "../host";
import type { Frame, Line, Story } from "../protocol";
import { button, formatTime, element, icon, setAttributes, swatch } from "./dom";

/** The limit applies separately to stories, asides and other lines, so that no kind pushes out another. */
const MAX_LINES = 200;

export class Ticker {
  private world = "";
  private time = 0;
  private readonly stories = element("ol");
  private readonly lines = element("ol");
  private readonly unfold = button("Everything that happened", ChevronsUpDown, () => this.toggle());
  readonly element = element("div", { class: "ticker" }, [
    element("section", { role: "log", "aria-label": "What is happening" }, [
      element("div", { class: "stories" }, [this.stories]),
      element("div", { class: "lines", tabindex: "0" }, [this.lines]),
    ]),
    this.unfold,
  ]);

  constructor(
    private readonly send: Send,
    private readonly trace: (story: Story) => void,
  ) {
    this.toggle(false);
  }

  /** The lines survive a hot reload and a reconnect. They are cleared when the world is replaced or its time goes back. */
  show({ status, time, events }: Pick<Frame, "status" | "time" | "events">): void {
    const world = status ? `${status.seed} ${status.run}` : this.world;
    if (world !== this.world || (status && time < this.time)) {
      this.stories.replaceChildren();
      this.lines.replaceChildren();
    }
    [this.world, this.time] = [world, time];
    this.add(events);
  }

  private add(lines: readonly Line[]): void {
    if (!lines.length) return;
    const stories = lines.flatMap(({ story }) => story ?? []);
    const plain = lines.filter(({ story }) => !story);
    const latest = (aside: boolean) => plain.filter((line) => line.aside === aside).slice(-MAX_LINES);
    const kept = new Set([...latest(true), ...latest(false)]);
    this.stories.append(...stories.slice(-MAX_LINES).map((story) => this.headline(story)));
    this.lines.append(...plain.filter((line) => kept.has(line)).map((line) => this.row(line)));
    for (const selector of [".stories li", ".lines .aside", ".lines li:not(.aside)"]) {
      for (const row of [...this.element.querySelectorAll(selector)].slice(0, -MAX_LINES)) row.remove();
    }
  }

  private toggle(unfolded = !this.element.classList.contains("unfolded")): void {
    this.element.classList.toggle("unfolded", unfolded);
    setAttributes(this.unfold, { "aria-expanded": String(unfolded) });
  }

  private headline(story: Story): HTMLElement {
    const attributes = { type: "button", title: `${formatTime(story.time)} · See how it came about` };
    const created = element("button", attributes, [icon(BookOpen), element("span", {}, [story.text])]);
    created.addEventListener("click", () => this.trace(story));
    return element("li", {}, [created]);
  }

  private row({ time, who, colour, text, quiet, aside }: Line): HTMLElement {
    const row = element("li", { title: formatTime(time) }, [swatch(colour), element("span", {}, [text])]);
    row.classList.toggle("quiet", quiet);
    row.classList.toggle("aside", aside);
    if (who !== null) row.addEventListener("click", () => this.send({ view: { select: who } }));
    return row;
  }
}
