/** Tells the owner of the limits that the world has met, such as a rule that was stopped as a runaway. */

import { element, patch } from "./dom";
import { Panel } from "./panel";

export class WarningsPanel {
  private readonly list = element("ul");
  readonly panel = new Panel("warnings", "Warnings", [this.list]);
  private count = 0;

  /** Once closed, the panel opens again for a new warning, but not for one whose numbers have only changed. */
  show(warnings: readonly string[]): void {
    if (warnings.length !== this.count) this.panel.toggle(warnings.length > 0);
    this.count = warnings.length;
    // Text between backticks is shown as code.
    const parts = (warning: string) => warning.split("`").map((part, at) => element(at % 2 ? "code" : "span", {}, [part]));
    patch(this.list, warnings.map((warning) => element("li", {}, parts(warning))));
  }
}
