/** Shows what is wrong with the files that were just saved, over the last good world. */

import { element } from "./dom";

export class MistakesPanel {
  private readonly text = element("pre", { tabindex: "0" });
  readonly element = element("section", { class: "mistakes", role: "alert", hidden: "" }, [
    element("h2", {}, ["Not reloaded. The last good version runs on."]),
    this.text,
  ]);

  show(mistakes: string | null): void {
    this.element.hidden = mistakes === null;
    if (this.text.textContent !== (mistakes ?? "")) this.text.textContent = mistakes;
  }
}
