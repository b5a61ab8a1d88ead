/** Shows the summary of what happened in the world while the user was away. */

import { X } from "lucide";
import { button, element, setText } from "./dom";

export class Welcome {
  private readonly message = element("p");
  readonly element = element("div", { class: "panel welcome", role: "status", hidden: "" }, [
    this.message,
    button("Close the news", X, () => (this.element.hidden = true)),
  ]);
  private shown: string | null = null;

  show(news: string | null): void {
    if (news === this.shown) return;
    this.shown = news;
    this.element.hidden = news === null;
    setText(this.message, news ?? "");
  }
}
