/** The control for one dial: a slider or a switch, a row of words, or a row of colours. */

import { RotateCcw } from "lucide";
import type { Argument, Entry } from "../protocol";
import { button, element, words } from "./dom";
import { EntryInput } from "./entry";

export interface Dial {
  readonly element: HTMLElement;
  show(value: Argument): void;
}

type Turn = (value: Argument) => void;

/** The value of an optional dial that is left to the world. */
const UNSET = "none";
/** More choices than this go in a list. */
const MOST_CHIPS = 12;

/** Radio buttons, so that keys and screen readers work as people expect. */
function chips(entry: Entry, options: [string, HTMLElement][], turn: Turn): Dial {
  const radios = options.map(([value]) => element("input", { type: "radio", name: entry.name, value }));
  for (const radio of radios) radio.addEventListener("change", () => turn(radio.value));
  const labels = options.map(([, face], index) => element("label", {}, [radios[index], face]));
  const parts = [element("span", {}, [entry.label]), element("div", { class: "chips" }, labels)];
  return {
    element: element("div", { class: "entry", role: "radiogroup", "aria-label": entry.label }, parts),
    show: (value) => radios.forEach((radio) => (radio.checked = radio.value === value)),
  };
}

function colours(entry: Entry, swatches: string[], turn: Turn): Dial {
  const dab = (colour: string): [string, HTMLElement] => {
    const face = element("span", { class: "dab", role: "img", "aria-label": colour });
    face.style.background = colour;
    return [colour, face];
  };
  const row = chips(entry, swatches.map(dab), turn);
  const picker = element("input", { type: "color", title: "Any colour", "aria-label": `${entry.label}: any colour` });
  picker.addEventListener("input", () => turn(picker.value));
  row.element.lastElementChild?.append(picker);
  const show = (value: Argument) => {
    row.show(value);
    if (value !== UNSET) picker.value = String(value);
  };
  return { element: row.element, show };
}

function plain(entry: Entry, turn: Turn): Dial {
  const box = new EntryInput({ ...entry, optional: false });
  box.input.addEventListener(box.input.type === "range" ? "input" : "change", () => turn(box.value));
  const show = (value: Argument) => {
    // A slider that is given no number goes to its middle.
    if (!box.input.matches(":is([type=text], [type=number]):focus")) box.value = value;
  };
  return { element: box.element, show };
}

function control(entry: Entry, turn: Turn): Dial {
  const { widget } = entry;
  if (widget.type === "colour") return colours(entry, widget.swatches, turn);
  if (widget.type !== "choice" || widget.options.length > MOST_CHIPS) return plain(entry, turn);
  return chips(entry, widget.options.map((word) => [word, element("span", {}, [words(word)])]), turn);
}

export function dialFor(entry: Entry, send: Turn): Dial {
  const show = (value: Argument) => {
    inner.show(value);
    frame.classList.toggle("unset", entry.optional && value === UNSET);
  };
  const turn = (value: Argument) => {
    show(value);
    send(value);
  };
  const inner = control(entry, turn);
  const frame = element("div", { class: "dial" }, [inner.element]);
  if (entry.optional) {
    const auto = element("span", { class: "auto" }, ["auto"]);
    frame.append(auto, button(`Reset ${entry.label}`, RotateCcw, () => turn(UNSET)));
  }
  return { element: frame, show };
}
