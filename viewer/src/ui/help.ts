/** Says what the world is and who the player is, and lists the page's gestures and keys. */

import type { Form, Page } from "../protocol";
import { element, icon } from "./dom";
import { releaseLabel } from "./heading";
import { Panel } from "./panel";
import { SYMBOLS } from "./symbols";

type Shortcut = readonly [description: string, gesture: string | Node, ...keys: string[]];

const WATCHING: readonly Shortcut[] = [
  ["Look around", "drag", "←", "→"],
  ["Move", "two fingers, Shift-drag"],
  ["Follow someone", "click", "N"],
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
  private readonly about = element("div");
  readonly panel = new Panel("help", "Help", [this.about, this.list]);

  /** An embedded app has no `licences.txt` beside it to link to: that is in the npm package. */
  constructor(isEmbedded: boolean) {
    if (!isEmbedded) this.list.after(element("a", { href: "licences.txt", target: "_blank" }, ["Licences"]));
  }

  /** `walks` is whether the player has a body. */
  open(page: Page, walks: boolean): void {
    const own = page.actions.filter(({ keys, symbol, pointer }) => keys.length || symbol || pointer.some((it) => it !== "leave")).map(shortcutOf);
    const taken = own.flatMap(([, , ...keys]) => keys);
    const untaken = ([description, gesture, ...keys]: Shortcut): Shortcut => [description, gesture, ...keys.filter((key) => !taken.includes(key))];
    const usual = [...(walks ? WALKING : [...WATCHING, [releaseLabel(page), "", "Esc"] as const]), ...COMMON].map(untaken);
    const rows = [...own, ...usual].flatMap(([description, gesture, ...keys]) => [
      element("dt", {}, [description]),
      element("dd", {}, [gesture, ...keys.map((key) => element("kbd", {}, [key]))]),
    ]);
    this.about.replaceChildren(...(page.help.length ? page.help : [page.about]).map((text) => element("p", {}, [text])));
    this.list.replaceChildren(...rows);
  }
}

function shortcutOf({ label, keys, symbol, pointer }: Form): Shortcut {
  const gesture = pointer.includes("move") ? "point" : pointer.includes("click") ? "click" : "";
  return [label, symbol ? icon(SYMBOLS[symbol]) : gesture, ...keys.map((key) => key.toUpperCase())];
}
