/** The seed, and the dials that the world declares. */

import { Dices, RotateCcw } from "lucide";
import type { Send } from "../connection";
import type { Entry, Frame, Page } from "../protocol";
import { button, clockTime, element, write } from "./dom";
import { EntryInput } from "./entry";
import { Panel } from "./panel";

/** Milliseconds between a moving slider's messages. */
const SEND_EVERY = 50;
/** Milliseconds for which a dial that was just moved ignores the host, whose news is older. */
const HANDS_OFF = 1000;

export class SettingsPanel {
  readonly panel: Panel;
  private readonly about = element("p", { class: "about" });
  private readonly seed = element("input", {
    inputmode: "numeric",
    pattern: "[0-9]{1,20}",
    title: "A whole number",
    required: "",
  });
  private readonly dialBox = element("div", { class: "dials" });
  private readonly controls: HTMLFieldSetElement;
  private readonly footer = element("p", { class: "footer" });
  private dials: EntryInput[] = [];
  private movedAt = -Infinity;
  private hash: string | null = null;

  /** `switches` are the person's own, where the rest is the owner's. */
  constructor(
    private readonly send: Send,
    switches: HTMLElement,
  ) {
    const restart = (seed: string) => send({ host: { seed } });
    const form = element("form", { class: "seed" }, [
      element("label", {}, ["Seed", this.seed]),
      button("Start again from this seed", RotateCcw, () => form.requestSubmit()),
      button("Start from a random seed", Dices, () => restart(String(Math.floor(Math.random() * 1e6)))),
    ]);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      restart(this.seed.value);
    });
    this.controls = element("fieldset", {}, [form, this.dialBox]);
    this.panel = new Panel("settings", "World", [this.about, this.controls, switches, this.footer]);
  }

  open(page: Page): void {
    write(this.about, page.about);
    this.dials = page.dials.map((entry) => this.dial(entry));
    this.dialBox.replaceChildren(...this.dials.map((dial) => dial.element));
  }

  show({ status, panels, time }: Frame): void {
    if (status) {
      this.controls.disabled = !status.owner;
      this.hash = status.hash;
      if (document.activeElement !== this.seed) this.seed.value = status.seed;
    }
    write(this.footer, clockTime(time) + (this.hash ? ` · hash ${this.hash}` : ""));
    if (!panels || performance.now() - this.movedAt < HANDS_OFF) return;
    this.dials.forEach((dial, index) => {
      if (!dial.input.matches(":is([type=text], [type=number]):focus")) dial.value = panels.dials[index];
    });
  }

  private dial(entry: Entry): EntryInput {
    const dial = new EntryInput(entry);
    let due = false;
    dial.input.addEventListener(dial.input.type === "range" ? "input" : "change", () => {
      this.movedAt = performance.now();
      if (due) return;
      due = true;
      setTimeout(() => {
        due = false;
        this.send({ host: { dial: { name: entry.name, value: dial.value } } });
      }, SEND_EVERY);
    });
    return dial;
  }
}
