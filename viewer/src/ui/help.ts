/** Lists the page's gestures and keys. */

import type { Page } from "../protocol";
import { element } from "./dom";
import { Panel } from "./panel";

type Shortcut = readonly [description: string, gesture: string, ...keys: string[]];

const WATCHING: readonly Shortcut[] = [
  ["Look around", "drag", "←", "→"],
  ["Move", "two fingers, Shift-drag"],
  ["Follow someone", "click", "N"],
  ["Back to the director", "", "Esc"],
];

const WALKING: readonly Shortcut[] = [
  ["Walk", "stick, arrows", "W", "A", "S", "D"],
  ["Run", "", "Shift"],
  ["Look around", "drag", "Q", "E"],
  ["Select someone", "click", "N"],
];

const COMMON: readonly Shortcut[] = [
  ["Zoom", "scroll, pinch", "+", "−"],
  ["Pause", "", "Space"],
  ["One step", "", "."],
  ["Slower, faster", "", "[", "]"],
  ["Plan", "", "M"],
  ["Inspector", "", "I"],
  ["Seed and dials", "", "O"],
  ["Save a picture", "", "P"],
];

export class HelpPanel {
  private readonly list = element("dl");
  readonly panel = new Panel("help", "Help", [this.list]);

  /** An embedded app has no `licences.txt` beside it to link to: that is in the npm package. */
  constructor(isEmbedded: boolean) {
    if (!isEmbedded) this.list.after(element("a", { href: "licences.txt", target: "_blank" }, ["Licences"]));
  }

  /** `walks` is whether the player has a body. */
  open({ actions }: Page, walks: boolean): void {
    const bound = actions.filter(({ keys }) => keys.length);
    const worldShortcuts = bound.map(({ label, keys }): Shortcut => [label, "", ...keys.map((key) => key.toUpperCase())]);
    const rows = [...worldShortcuts, ...(walks ? WALKING : WATCHING), ...COMMON].flatMap(([description, gesture, ...keys]) => [
      element("dt", {}, [description]),
      element("dd", {}, [gesture, ...keys.map((key) => element("kbd", {}, [key]))]),
    ]);
    this.list.replaceChildren(...rows);
  }
}
