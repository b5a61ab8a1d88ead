/** Shows the owner what the last edit of the world's files lost, until they close it or edit again. */

import { X } from "lucide";
import type { Status } from "../protocol";
import { button, element } from "./dom";

export class LossesPanel {
  private readonly list = element("ul");
  private shown = "";
  private closed = false;
  readonly element: HTMLElement = element("section", { class: "losses", role: "status", hidden: "" }, [
    button("Close", X, () => (this.closed = this.element.hidden = true)),
    element("h2", {}, ["Reloaded, with losses"]),
    this.list,
    element("p", {}, ["Undo the edit while the world plays to bring them back."]),
  ]);

  show({ losses, mistakes }: Status): void {
    if (losses.join("\n") !== this.shown) {
      [this.shown, this.closed] = [losses.join("\n"), false];
      this.list.replaceChildren(...losses.map((loss) => element("li", {}, [loss])));
    }
    this.element.hidden = this.closed || !losses.length || mistakes !== null;
  }
}
