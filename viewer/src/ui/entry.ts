/** The labelled input for one dial or action argument: a slider, a switch, a drop-down list or a text field. */

import type { Entry, Argument } from "../protocol";
import { element, setAttributes, humanise, setText } from "./dom";

/** A round step that gives a slider 100 to 1,000 stops. */
function stepOver([min, max]: [number, number]): number {
  return 10 ** Math.floor(Math.log10((max - min) / 100 || 1));
}

type InputElement = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** A slider over more whole numbers than this could not reach them all. */
const MAX_STOPS = 10_000;

function inputFor({ widget, optional }: Entry): InputElement {
  switch (widget.type) {
    case "number": {
      const { range, whole } = widget;
      if (!range || optional || (whole && range[1] - range[0] > MAX_STOPS)) {
        const input = element("input", { type: "number", step: whole ? 1 : "any" });
        if (range) setAttributes(input, { min: range[0], max: range[1] });
        input.required = !optional;
        return input;
      }
      const step = whole ? 1 : stepOver(range);
      return element("input", { type: "range", min: range[0], max: range[1], step });
    }
    case "switch":
      return element("input", { type: "checkbox", role: "switch" });
    case "choice": {
      const option = (value: string) => element("option", { value }, [humanise(value)]);
      return element("select", {}, widget.options.map(option));
    }
    case "text":
      // No `maxlength`, since that would silently truncate pasted text.
      return widget.lines
        ? element("textarea", { rows: 4, dir: "auto" })
        : element("input", { type: "text", dir: "auto", autocomplete: "off" });
    default:
      return element("input", { type: widget.type === "colour" ? "color" : "text" });
  }
}

export class EntryInput {
  readonly element: HTMLElement;
  readonly input: InputElement;
  private readonly readout = element("span", { class: "reading", "aria-hidden": "true" });

  constructor(readonly entry: Entry) {
    this.input = inputFor(entry);
    const name = element("span", {}, [entry.label]);
    this.element = element("label", { class: "entry" }, [name, this.readout, this.input]);
    this.input.addEventListener("input", () => this.updateReadout());
    this.updateReadout();
  }

  get value(): Argument {
    const { input, entry } = this;
    if (input instanceof HTMLInputElement && input.type === "checkbox") return input.checked;
    return entry.widget.type === "number" ? Number(input.value) : input.value;
  }

  get isOmitted(): boolean {
    return this.entry.optional && this.input.value === "";
  }

  /** What to say of a text that is needed, and is blank. */
  get omission(): string | undefined {
    const { widget, optional } = this.entry;
    return widget.type === "text" && !optional && !this.input.value.trim() ? "Write something first." : undefined;
  }

  /** Why the engine would reject the value, as far as the page can tell. */
  get validationError(): string | undefined {
    const { widget } = this.entry;
    if (widget.type !== "text" || this.length <= widget.longest) return undefined;
    return `That is ${this.length} characters, and there is room for ${widget.longest}.`;
  }

  set value(value: Argument) {
    if (this.input instanceof HTMLInputElement) this.input.checked = value === true;
    this.input.value = String(value);
    this.updateReadout();
  }

  /** The text's length in code points, which is how the engine counts. */
  private get length(): number {
    return Array.from(this.input.value).length;
  }

  private updateReadout(): void {
    const { widget } = this.entry;
    if (widget.type === "text") setText(this.readout, `${this.length} / ${widget.longest}`);
    this.readout.classList.toggle("over", this.validationError !== undefined);
    if (widget.type !== "number") return;
    setText(this.readout, `${this.input.type === "range" ? this.input.value : ""} ${widget.unit}`.trim());
  }
}
