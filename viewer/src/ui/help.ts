/** Lists the page's gestures and keys. */

import { element } from "./dom";
import { Panel } from "./panel";

const ROWS: readonly (readonly [does: string, gesture: string, ...keys: string[]])[] = [
  ["Look around", "drag", "←", "→"],
  ["Zoom", "scroll, pinch", "+", "−"],
  ["Move", "two fingers, Shift-drag"],
  ["Follow someone", "click", "N"],
  ["Back to the director", "", "Esc"],
  ["Pause", "", "Space"],
  ["One step", "", "."],
  ["Slower, faster", "", "[", "]"],
  ["Plan", "", "M"],
  ["Seed and dials", "", "O"],
  ["Save a picture", "", "P"],
];

export function helpPanel(): Panel {
  const rows = ROWS.flatMap(([does, gesture, ...keys]) => [
    element("dt", {}, [does]),
    element("dd", {}, [gesture, ...keys.map((key) => element("kbd", {}, [key]))]),
  ]);
  return new Panel("help", "Help", [element("dl", {}, rows)]);
}
