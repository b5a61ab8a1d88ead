/** Lets the user trigger a world's actions with buttons, forms, keys and the pointer. */

import type { Host } from "../host";
import type { Card, Form, Frame, Page, Pointer } from "../protocol";
import { button, element, setAttributes } from "./dom";
import { GltfDownload } from "./gltf-download";
import { EvictionWarning } from "./eviction";
import type { Notice } from "./notice";
import { ActionForm, typedArguments, type ActionArguments } from "./action-form";
import { DataPanel } from "./data-panel";
import { SYMBOLS } from "./symbols";
import { PendingActions } from "./pending-actions";
import { Welcome } from "./welcome";

/** The being and the position that an action applies to. */
export interface ActionTarget {
  readonly being: number | null;
  readonly place: [number, number, number] | null;
}

/** Milliseconds between the messages of a moving pointer. */
const SEND_INTERVAL = 33;

export class Actions {
  /** The buttons that belong on the card. */
  readonly onCard = element("footer");
  readonly element: HTMLElement;
  private readonly buttons = element("div", { class: "buttons" });
  private readonly actionForm = new ActionForm();
  private readonly welcome = new Welcome();
  private readonly dataPanel: DataPanel;
  private readonly download: GltfDownload;
  private readonly warning: EvictionWarning;
  private readonly pending: PendingActions;
  private forms: readonly Form[] = [];
  private actionButtons = new Map<Form, HTMLElement>();
  private selected: number | null = null;
  private card: Card | null = null;
  /** The target of an action begun with a key: the selected being or else the one on camera, and the camera's target. */
  private keyTarget: ActionTarget = { being: null, place: null };
  /** An action that waits for a click in the world. */
  private armed: { form: Form; values: ActionArguments } | null = null;
  private movedAt = 0;

  constructor(
    host: Host,
    private readonly notice: Notice,
  ) {
    this.pending = new PendingActions(host.send);
    this.warning = new EvictionWarning(host);
    this.dataPanel = new DataPanel(host, () => this.cancel(), () => this.warning.reminder);
    this.download = new GltfDownload(host, notice);
    const parts = [this.warning.element, this.welcome.element, this.dataPanel.element, this.actionForm.element, this.buttons];
    this.element = element("div", { class: "actions" }, parts);
  }

  open(page: Page): void {
    this.disarm();
    // After a reconnect or a reload an id may refer to another being, so close a form that needs one. Others stay
    // open.
    if (this.forms.some((form) => form.name === this.actionForm.action && needsBeing(form))) this.actionForm.close();
    this.forms = page.actions;
    this.warning.open(page);
    const title = ({ label, keys: [key] }: Form) => (key ? `${label} (${key.toUpperCase()})` : label);
    const content = ({ symbol, label }: Form) => (symbol ? SYMBOLS[symbol] : label);
    // A click with a `detail` of 0 came from the keyboard. A second press cancels an armed action.
    const press = (form: Form, { detail }: MouseEvent) =>
      this.armed?.form === form ? this.disarm() : this.begin(form, detail === 0);
    const offered = page.actions.filter((form) => !form.pointer.length);
    this.actionButtons = new Map(
      offered.map((form) => [form, button(title(form), content(form), (click) => press(form, click))]),
    );
    const placed = (onCard: boolean) =>
      [...this.actionButtons].filter(([form]) => form.on_card === onCard).map(([, created]) => created);
    this.buttons.replaceChildren(...placed(false), ...this.dataPanel.open(page), ...this.download.open(page));
    this.onCard.replaceChildren(...placed(true));
  }

  show({ answers, selected, camera, page, panels, status }: Frame): void {
    this.selected = selected;
    this.keyTarget = { being: selected ?? camera.subject, place: camera.orbit.target };
    if (status) this.dataPanel.setOwner(status.owner);
    if (panels) {
      this.card = panels.card;
      this.download.setTarget(this.keyTarget.being, (panels.card?.caption ?? panels.filmed)?.name);
      this.dataPanel.refresh();
      this.welcome.show(panels.welcome);
      this.onCard.hidden = !panels.card?.actions.length;
      for (const [form, created] of this.actionButtons) created.hidden = !this.applies(form);
    }
    for (const { serial, refusal } of answers) {
      const sent = this.pending.onAnswer(serial);
      const shown = sent?.intent && this.actionForm.onAnswer(sent.act.name, refusal);
      // Pointer moves are not tracked, and would each bring a toast.
      if (refusal && !shown && (sent || !serial)) this.notice.show("toast", refusal);
    }
    if (!page) return;
    this.pending.resend(({ act, intent }) => {
      const form = this.forms.find(({ name }) => name === act.name);
      return form !== undefined && !needsBeing(form) && (intent === null || this.actionForm.awaits(act.name));
    });
  }

  /** Whether an action is bound to the pointer's moves. */
  get followsPointer(): boolean {
    return this.forms.some((form) => form.pointer.includes("move"));
  }

  /** Returns whether the key is bound to an action. */
  press(key: string): boolean {
    const form = this.forms.find((form) => form.keys.includes(key));
    if (form && this.applies(form)) this.begin(form, true);
    else if (form) this.notice.show("toast", `${form.label}: first choose someone, with a click or with N.`);
    return form !== undefined;
  }

  /** Returns whether an action consumed the pointer event. A click that would select or deselect a being is not consumed. */
  point(what: Pointer, target: ActionTarget): boolean {
    if (what === "click" && this.armed) {
      if (this.act(this.armed.form, this.armed.values, target)) this.disarm();
      return true;
    }
    const form = this.forms.find((form) => form.pointer.includes(what));
    if (!form) return false;
    const selects = target.being !== null || (this.selected !== null && !form.pointer.includes("move"));
    if (what === "click" && selects && !needsBeing(form)) return false;
    if (what === "move") {
      if (performance.now() - this.movedAt < SEND_INTERVAL) return true;
      this.movedAt = performance.now();
    }
    return this.act(form, {}, target);
  }

  /** Closes any form or list, and disarms. Returns whether there was anything to cancel. */
  cancel(): boolean {
    const begun = [this.armed !== null, this.actionForm.close(), this.dataPanel.close()].includes(true);
    this.disarm();
    return begun;
  }

  private applies(form: Form): boolean {
    return !form.on_card || (this.card?.actions.includes(form.name) ?? false);
  }

  private begin(form: Form, byKey: boolean): void {
    this.cancel();
    // Capture the card's being now, so that the form acts on the one that it names even if the selection changes.
    const [being, targetName] = form.on_card ? [this.selected, this.card?.caption.name] : [];
    const submit = (values: ActionArguments) => {
      const target = byKey ? this.keyTarget : { being: this.selected, place: null };
      this.actOrArm(form, values, { ...target, being: being ?? target.being });
    };
    if (needsForm(form)) this.actionForm.open(form, targetName === undefined ? null : { id: this.selected, name: targetName }, submit);
    else submit({});
  }

  private actOrArm(form: Form, values: ActionArguments, target: ActionTarget): void {
    if (this.act(form, values, target)) return;
    this.armed = { form, values };
    const pressed = this.actionButtons.get(form);
    if (pressed) setAttributes(pressed, { "aria-pressed": "true" });
    this.notice.show("toast", `${form.label}: click or tap ${needsBeing(form) ? "someone" : "a place"}.`);
  }

  private disarm(): void {
    if (this.armed) this.notice.hide();
    this.armed = null;
    for (const each of this.actionButtons.values()) each.removeAttribute("aria-pressed");
  }

  /** Sends the action and returns true, unless `target` lacks something that it needs. */
  private act(form: Form, typed: ActionArguments, target: ActionTarget): boolean {
    const values = { ...typed };
    for (const { name, widget, optional } of form.arguments) {
      if (widget.type !== "point" && widget.type !== "being") continue;
      const value = widget.type === "point" ? target.place : target.being;
      if (value !== null) values[name] = value;
      else if (!optional) return false;
    }
    // The camera drifts between two submits, so the position is left out of what identifies a repeat.
    const intent = needsForm(form) ? JSON.stringify([typed, needsBeing(form) && target.being]) : null;
    if (form.pointer.includes("move")) this.pending.sendAndForget(form.name, values);
    else this.pending.send(form.name, values, intent);
    return true;
  }
}

function needsBeing(form: Form): boolean {
  return form.arguments.some(({ widget }) => widget.type === "being");
}

function needsForm(form: Form): boolean {
  return typedArguments(form).length > 0 || form.confirm !== null;
}
