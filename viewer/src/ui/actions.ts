/** Offers a world's actions: as buttons, forms, keys and what the pointer does. */

import type { Host } from "../host";
import type { Card, Form, Frame, Page, Pointer } from "../protocol";
import { button, element, set } from "./dom";
import { Download } from "./gltf-download";
import { EvictionWarning } from "./eviction";
import type { Notice } from "./notice";
import { Sheet, typedArguments, type Values } from "./action-form";
import { Shelf } from "./data-panel";
import { SYMBOLS } from "./symbols";
import { Unanswered } from "./pending-actions";
import { Welcome } from "./welcome";

/** What an action is aimed at. */
export interface Aim {
  readonly being: number | null;
  readonly place: [number, number, number] | null;
}

/** Milliseconds between the messages of a moving pointer. */
const SEND_EVERY = 33;

export class Actions {
  /** The buttons that belong on the card. */
  readonly onCard = element("footer");
  readonly element: HTMLElement;
  private readonly buttons = element("div", { class: "buttons" });
  private readonly sheet = new Sheet();
  private readonly welcome = new Welcome();
  private readonly shelf: Shelf;
  private readonly download: Download;
  private readonly warning: EvictionWarning;
  private readonly unanswered: Unanswered;
  private forms: readonly Form[] = [];
  private offered = new Map<Form, HTMLElement>();
  private selected: number | null = null;
  private card: Card | null = null;
  /** What a key aims at: the selected being or else the one on camera, and the middle of the picture. */
  private standing: Aim = { being: null, place: null };
  /** An action that waits for a click in the world. */
  private armed: { form: Form; values: Values } | null = null;
  private movedAt = 0;

  constructor(
    host: Host,
    private readonly notice: Notice,
  ) {
    this.unanswered = new Unanswered(host.send);
    this.warning = new EvictionWarning(host);
    this.shelf = new Shelf(host, () => this.cancel(), () => this.warning.reminder);
    this.download = new Download(host, notice);
    const parts = [this.warning.element, this.welcome.element, this.shelf.element, this.sheet.element, this.buttons];
    this.element = element("div", { class: "actions" }, parts);
  }

  open(page: Page): void {
    this.disarm();
    // An id may mean someone else now. Any other form stays open through a lost connection.
    if (this.forms.some((form) => form.name === this.sheet.action && needsBeing(form))) this.sheet.close();
    this.forms = page.actions;
    this.warning.open(page);
    const title = ({ label, keys: [key] }: Form) => (key ? `${label} (${key.toUpperCase()})` : label);
    const face = ({ symbol, label }: Form) => (symbol ? SYMBOLS[symbol] : label);
    // A click that no pointer made came from a key. A second press puts an armed action away.
    const press = (form: Form, { detail }: MouseEvent) =>
      this.armed?.form === form ? this.disarm() : this.begin(form, detail === 0);
    const offered = page.actions.filter((form) => !form.pointer.length);
    this.offered = new Map(
      offered.map((form) => [form, button(title(form), face(form), (click) => press(form, click))]),
    );
    const placed = (onCard: boolean) =>
      [...this.offered].filter(([form]) => form.on_card === onCard).map(([, made]) => made);
    this.buttons.replaceChildren(...placed(false), ...this.shelf.open(page), ...this.download.open(page));
    this.onCard.replaceChildren(...placed(true));
  }

  show({ answers, selected, camera, page, panels, status }: Frame): void {
    this.selected = selected;
    this.standing = { being: selected ?? camera.subject, place: camera.orbit.target };
    if (status) this.shelf.allow(status.owner);
    if (panels) {
      this.card = panels.card;
      this.download.aim(this.standing.being, (panels.card?.caption ?? panels.filmed)?.name);
      this.welcome.show(panels.welcome);
      this.onCard.hidden = !panels.card?.actions.length;
      for (const [form, made] of this.offered) made.hidden = !this.applies(form);
    }
    for (const { serial, refusal } of answers) {
      const sent = this.unanswered.hear(serial);
      const shown = sent?.meaning && this.sheet.hear(sent.act.name, refusal);
      if (refusal && !shown) this.notice.show("passing", refusal);
    }
    if (!page) return;
    this.unanswered.sendAgain(({ act, meaning }) => {
      const form = this.forms.find(({ name }) => name === act.name);
      return form !== undefined && !needsBeing(form) && (meaning === null || this.sheet.awaits(act.name));
    });
  }

  /** Says whether the key is an action's. */
  press(key: string): boolean {
    const form = this.forms.find((form) => form.keys.includes(key));
    if (form && this.applies(form)) this.begin(form, true);
    else if (form) this.notice.show("passing", `${form.label}: first choose someone, with a click or with N.`);
    return form !== undefined;
  }

  /** Says whether an action took the gesture. A click that selects someone or lets them go is left to do so. */
  point(what: Pointer, aim: Aim): boolean {
    if (what === "click" && this.armed) {
      if (this.act(this.armed.form, this.armed.values, aim)) this.disarm();
      return true;
    }
    const form = this.forms.find((form) => form.pointer.includes(what));
    if (!form) return false;
    const selects = aim.being !== null || (this.selected !== null && !form.pointer.includes("move"));
    if (what === "click" && selects && !needsBeing(form)) return false;
    if (what === "move") {
      if (performance.now() - this.movedAt < SEND_EVERY) return true;
      this.movedAt = performance.now();
    }
    return this.act(form, {}, aim);
  }

  /** Says whether there was anything to cancel. */
  cancel(): boolean {
    const begun = [this.armed !== null, this.sheet.close(), this.shelf.close()].includes(true);
    this.disarm();
    return begun;
  }

  private applies(form: Form): boolean {
    return !form.on_card || (this.card?.actions.includes(form.name) ?? false);
  }

  private begin(form: Form, byKey: boolean): void {
    this.cancel();
    // The being on the card is settled now, so that a form never acts on another than it names.
    const [being, whom] = form.on_card ? [this.selected, this.card?.caption.name] : [];
    const submit = (values: Values) => {
      const aim = byKey ? this.standing : { being: this.selected, place: null };
      this.aim(form, values, { ...aim, being: being ?? aim.being });
    };
    if (hasSheet(form)) this.sheet.open(form, whom ?? null, submit);
    else submit({});
  }

  private aim(form: Form, values: Values, aim: Aim): void {
    if (this.act(form, values, aim)) return;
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
    for (const { name, widget, optional } of form.arguments) {
      if (widget.type !== "point" && widget.type !== "being") continue;
      const value = widget.type === "point" ? aim.place : aim.being;
      if (value !== null) values[name] = value;
      else if (!optional) return false;
    }
    // The camera drifts between two presses, so a place is no part of what they mean.
    const meaning = hasSheet(form) ? JSON.stringify([typed, needsBeing(form) && aim.being]) : null;
    if (form.pointer.includes("move")) this.unanswered.sendAndForget(form.name, values);
    else this.unanswered.send(form.name, values, meaning);
    return true;
  }
}

function needsBeing(form: Form): boolean {
  return form.arguments.some(({ widget }) => widget.type === "being");
}

function hasSheet(form: Form): boolean {
  return typedArguments(form).length > 0 || form.confirm !== null;
}
