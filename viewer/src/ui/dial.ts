/** Builds the control for one dial (parameter): a slider, a switch, a row of options or a row of colours. */

import { RotateCcw } from "lucide";
import type { Argument, Entry } from "../protocol";
import { button, element, humanise } from "./dom";
import { EntryInput } from "./entry";

export interface DialControl {
  readonly element: HTMLElement;
  show(value: Argument): void;
}

type OnChange = (value: Argument) => void;

/** The value of an optional dial that the user has not set. */
const UNSET = "none";
/** More choices than this go in a drop-down list. */
const MAX_CHIPS = 12;

/** Radio buttons, so that keys and screen readers work as people expect. */
function chips(entry: Entry, options: [string, HTMLElement][], onChange: OnChange): DialControl {
  const radios = options.map(([value]) => element("input", { type: "radio", name: entry.name, value }));
  for (const radio of radios) radio.addEventListener("change", () => onChange(radio.value));
  const labels = options.map(([, content], index) => element("label", {}, [radios[index], content]));
  const parts = [element("span", {}, [entry.label]), element("div", { class: "chips" }, labels)];
  return {
    element: element("div", { class: "entry", role: "radiogroup", "aria-label": entry.label }, parts),
    show: (value) => radios.forEach((radio) => (radio.checked = radio.value === value)),
  };
}

function colours(entry: Entry, swatches: string[], onChange: OnChange): DialControl {
  const swatchOption = (colour: string): [string, HTMLElement] => {
    const content = element("span", { class: "dab", role: "img", "aria-label": colour });
    content.style.background = colour;
    return [colour, content];
  };
  const row = chips(entry, swatches.map(swatchOption), onChange);
  const picker = element("input", { type: "color", title: "Any colour", "aria-label": `${entry.label}: any colour` });
  picker.addEventListener("input", () => onChange(picker.value));
  row.element.lastElementChild?.append(picker);
  const show = (value: Argument) => {
    row.show(value);
    if (value !== UNSET) picker.value = String(value);
  };
  return { element: row.element, show };
}

function basicControl(entry: Entry, onChange: OnChange): DialControl {
  const field = new EntryInput({ ...entry, optional: false });
  field.input.addEventListener(field.input.type === "range" ? "input" : "change", () => onChange(field.value));
  const show = (value: Argument) => {
    // A slider that is given no number goes to its middle.
    if (!field.input.matches(":is([type=text], [type=number]):focus")) field.value = value;
  };
  return { element: field.element, show };
}

function control(entry: Entry, onChange: OnChange): DialControl {
  const { widget } = entry;
  if (widget.type === "colour") return colours(entry, widget.swatches, onChange);
  if (widget.type !== "choice" || widget.options.length > MAX_CHIPS) return basicControl(entry, onChange);
  return chips(entry, widget.options.map((word) => [word, element("span", {}, [humanise(word)])]), onChange);
}

export function createDialControl(entry: Entry, send: OnChange): DialControl {
  const show = (value: Argument) => {
    inner.show(value);
    wrapper.classList.toggle("unset", entry.optional && value === UNSET);
  };
  const onChange = (value: Argument) => {
    show(value);
    send(value);
  };
  const inner = control(entry, onChange);
  const wrapper = element("div", { class: "dial" }, [inner.element]);
  if (entry.optional) {
    const auto = element("span", { class: "auto" }, ["auto"]);
    wrapper.append(auto, button(`Reset ${entry.label}`, RotateCcw, () => onChange(UNSET)));
  }
  return { element: wrapper, show };
}
