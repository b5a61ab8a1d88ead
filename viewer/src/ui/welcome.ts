/** Says what happened while the world was away. */

import { X } from "lucide";
import { button, element, write } from "./dom";

export class Welcome {
  private readonly words = element("p");
  readonly element = element("div", { class: "panel welcome", role: "status", hidden: "" }, [
    this.words,
    button("Close the news", X, () => (this.element.hidden = true)),
  ]);
  private shown: string | null = null;

  show(news: string | null): void {
    if (news === this.shown) return;
    this.shown = news;
    this.element.hidden = news === null;
    write(this.words, news ?? "");
  }
}
