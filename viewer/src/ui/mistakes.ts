/** Shows the errors in a world's files, as `check` prints them. */

import { element, setText } from "./dom";

export class MistakesPanel {
  private readonly text = element("pre", { tabindex: "0" });
  readonly element = element("section", { class: "mistakes", role: "alert", hidden: "" }, [this.text]);

  constructor(headline: string) {
    this.element.prepend(element("h2", {}, [headline]));
  }

  show(mistakes: string | null): void {
    this.element.hidden = mistakes === null;
    setText(this.text, mistakes ?? "");
  }
}
