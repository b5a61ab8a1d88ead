/** Says that the page is loading, cut off or broken, or why something was refused. */

import { element } from "./dom";

type Kind = "loading" | "disconnected" | "broken" | "passing";

export class Notice {
  /** It is in `index.html`, so that it shows before any script runs. */
  private readonly box = document.getElementById("notice") ?? element("div");
  private timer?: number;

  show(kind: Kind, headline: string, detail = ""): void {
    clearTimeout(this.timer);
    if (kind === "passing") this.timer = setTimeout(() => this.hide(), 6000);
    if (this.box.textContent === headline + detail) return;
    this.box.dataset.kind = kind;
    this.box.replaceChildren(element("p", {}, [headline]), element("small", {}, [detail]));
  }

  hide(): void {
    delete this.box.dataset.kind;
    this.box.replaceChildren();
  }
}
