/** Offers a world's actions: as buttons, forms, keys and what the pointer does. */

import type { Send } from "../connection";
import type { Argument, Form, Frame, Page, Pointer } from "../protocol";
import { button, element, set } from "./dom";
import { EntryInput } from "./entry";
import type { Notice } from "./notice";

/** What an action is aimed at. */
export interface Aim {
  readonly being: number | null;
  readonly place: [number, number, number] | null;
}

type Values = Record<string, Argument>;

/** Milliseconds between the messages of a moving pointer. */
const SEND_EVERY = 33;

export class Actions {
  private readonly buttons = element("div", { class: "buttons" });
  private readonly sheet = element("form", { class: "panel", hidden: "" });
  readonly element = element("div", { class: "actions" }, [this.sheet, this.buttons]);
  private forms: readonly Form[] = [];
  private offered = new Map<Form, HTMLElement>();
  private selected: number | null = null;
  /** What a key aims at: the selected being or else the one on camera, and the middle of the picture. */
  private standing: Aim = { being: null, place: null };
  /** An action that waits for a click in the world. */
  private armed: { form: Form; values: Values } | null = null;
  private serial = 0;
  /** The serial whose success closes the sheet. Until then, what was typed stays in it. */
  private awaited: number | null = null;
  private movedAt = 0;

  constructor(
    private readonly send: Send,
    private readonly notice: Notice,
  ) {}

  open(page: Page): void {
    this.cancel();
    this.forms = page.actions;
    const offered = page.actions.filter((form) => !form.pointer.length);
    const title = ({ label, keys: [key] }: Form) => (key ? `${label} (${key.toUpperCase()})` : label);
    // A click that no pointer made came from a key. A second press puts an armed action away.
    const press = (form: Form, { detail }: MouseEvent) =>
      this.armed?.form === form ? this.disarm() : this.begin(form, detail === 0);
    this.offered = new Map(
      offered.map((form) => [form, button(title(form), form.label, (click) => press(form, click))]),
    );
    this.buttons.replaceChildren(...this.offered.values());
  }

  show({ answers, selected, camera }: Frame): void {
    this.selected = selected;
    this.standing = { being: selected ?? camera.subject, place: camera.orbit.target };
    for (const { serial, refusal } of answers) {
      if (refusal) this.notice.show("passing", refusal);
      else if (serial === this.awaited) this.sheet.hidden = true;
    }
  }

  /** Says whether the key is an action's. */
  press(key: string): boolean {
    const form = this.forms.find((form) => form.keys.includes(key));
    if (form) this.begin(form, true);
    return form !== undefined;
  }

  /** Says whether an action took the gesture. A click on a being is left to select it. */
  point(what: Pointer, aim: Aim): boolean {
    if (what === "click" && this.armed) {
      if (this.act(this.armed.form, this.armed.values, aim)) this.disarm();
      return true;
    }
    const form = this.forms.find((form) => form.pointer.includes(what));
    if (!form || (what === "click" && aim.being !== null && !needsBeing(form))) return false;
    if (what === "move") {
      if (performance.now() - this.movedAt < SEND_EVERY) return true;
      this.movedAt = performance.now();
    }
    return this.act(form, {}, aim);
  }

  /** Says whether there was anything to cancel. */
  cancel(): boolean {
    const begun = this.armed !== null || !this.sheet.hidden;
    this.sheet.hidden = true;
    this.disarm();
    return begun;
  }

  private begin(form: Form, byKey: boolean): void {
    this.cancel();
    const typed = form.arguments.filter(({ widget }) => !["point", "being"].includes(widget.type));
    if (!typed.length) return this.aim(form, {}, byKey);
    const inputs = typed.map((entry) => new EntryInput(entry));
    this.sheet.replaceChildren(
      ...inputs.map((input) => input.element),
      element("footer", {}, [
        button("Cancel", "Cancel", () => this.cancel()),
        element("button", { class: "primary" }, [form.label]),
      ]),
    );
    this.sheet.onsubmit = (event) => {
      event.preventDefault();
      this.awaited = null;
      this.aim(form, Object.fromEntries(inputs.map(({ entry, value }) => [entry.name, value])), byKey);
    };
    this.sheet.hidden = false;
    inputs[0].input.focus();
  }

  private aim(form: Form, values: Values, byKey: boolean): void {
    if (this.act(form, values, byKey ? this.standing : { being: this.selected, place: null })) return;
    this.armed = { form, values };
    const pressed = this.offered.get(form);
    if (pressed) set(pressed, { "aria-pressed": "true" });
    this.notice.show("passing", `${form.label}: click or tap ${needsBeing(form) ? "someone" : "a place"}.`);
  }

  private disarm(): void {
    if (this.armed) this.notice.hide();
    this.armed = null;
    for (const each of this.offered.values()) each.removeAttribute("aria-pressed");
  }

  /** Sends the action, unless `aim` lacks something that it needs. */
  private act(form: Form, typed: Values, aim: Aim): boolean {
    const values = { ...typed };
    for (const { name, widget } of form.arguments) {
      const value = widget.type === "point" ? aim.place : widget.type === "being" ? aim.being : typed[name];
      if (value === null) return false;
      values[name] = value;
    }
    this.send({ act: { serial: ++this.serial, name: form.name, arguments: values } });
    if (Object.keys(typed).length) this.awaited = this.serial;
    return true;
  }
}

function needsBeing(form: Form): boolean {
  return form.arguments.some(({ widget }) => widget.type === "being");
}
