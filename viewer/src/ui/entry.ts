/** The slider, switch, list or box with which a person sets one value. */

import type { Entry, Argument } from "../protocol";
import { element, words, write } from "./dom";

/** A round step that gives a slider 100 to 1,000 stops. */
function stepOver([least, most]: [number, number]): number {
  return 10 ** Math.floor(Math.log10((most - least) / 100 || 1));
}

function inputFor({ widget }: Entry): HTMLInputElement | HTMLSelectElement {
  switch (widget.type) {
    case "number": {
      const { range, whole } = widget;
      if (!range) return element("input", { type: "number", step: whole ? 1 : "any", required: "" });
      const step = whole ? 1 : stepOver(range);
      return element("input", { type: "range", min: range[0], max: range[1], step });
    }
    case "switch":
      return element("input", { type: "checkbox", role: "switch" });
    case "choice": {
      const option = (value: string) => element("option", { value }, [words(value)]);
      return element("select", {}, widget.options.map(option));
    }
    default:
      return element("input", { type: widget.type === "colour" ? "color" : "text" });
  }
}

export class EntryInput {
  readonly element: HTMLElement;
  readonly input: HTMLInputElement | HTMLSelectElement;
  private readonly reading = element("span", { class: "reading", "aria-hidden": "true" });

  constructor(readonly entry: Entry) {
    this.input = inputFor(entry);
    const name = element("span", {}, [entry.label]);
    this.element = element("label", { class: "entry" }, [name, this.reading, this.input]);
    this.input.addEventListener("input", () => this.showReading());
    this.showReading();
  }

  get value(): Argument {
    const { input, entry } = this;
    if (input instanceof HTMLInputElement && input.type === "checkbox") return input.checked;
    return entry.widget.type === "number" ? Number(input.value) : input.value;
  }

  set value(value: Argument) {
    if (this.input instanceof HTMLInputElement) this.input.checked = value === true;
    this.input.value = String(value);
    this.showReading();
  }

  private showReading(): void {
    const { widget } = this.entry;
    if (widget.type !== "number") return;
    write(this.reading, `${widget.range ? this.input.value : ""} ${widget.unit}`.trim());
  }
}
