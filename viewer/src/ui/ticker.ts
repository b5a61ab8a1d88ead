/** Tells what happens, a sentence at a time. Older lines fade, and come back on a scroll. */

import type { Send } from "../connection";
import type { Line } from "../protocol";
import { clockTime, element, swatch } from "./dom";

const KEPT = 200;

export class Ticker {
  private readonly list = element("ol");
  readonly element = element(
    "section",
    { class: "ticker", role: "log", "aria-label": "What is happening", tabindex: "0" },
    [this.list],
  );

  constructor(private readonly send: Send) {}

  open(): void {
    this.list.replaceChildren();
  }

  add(lines: readonly Line[]): void {
    if (!lines.length) return;
    this.list.append(...lines.slice(-KEPT).map((line) => this.row(line)));
    while (this.list.childElementCount > KEPT) this.list.firstElementChild?.remove();
  }

  private row({ time, who, colour, text, quiet }: Line): HTMLElement {
    const row = element("li", { class: quiet ? "quiet" : "", title: clockTime(time) }, [
      swatch(colour),
      element("span", {}, [text]),
    ]);
    if (who !== null) row.addEventListener("click", () => this.send({ view: { select: who } }));
    return row;
  }
}
