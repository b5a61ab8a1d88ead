/** The form of an action: its boxes, its question, and what was typed in it and not yet accepted. */

import type { Argument, Form } from "../protocol";
import { button, element, activeElement, humanise, setText } from "./dom";
import { EntryInput } from "./entry";

export type ActionArguments = Record<string, Argument>;

/** The arguments that are not pointed at. */
export function typedArguments(form: Form): Form["arguments"] {
  return form.arguments.filter(({ widget }) => !["point", "being"].includes(widget.type));
}

export class ActionForm {
  readonly element = element("form", { class: "panel action-form", hidden: "" });
  /** The name of the action that it last opened for. */
  action?: string;
  private readonly errorText = element("p", { class: "error-text", role: "alert" });
  /** By action. They outlast a cancel and a lost connection, so that no text is lost by a slip. */
  private readonly drafts = new Map<string, EntryInput[]>();
  private opener: Element | null = null;
  /** Whether it has been submitted since it was opened or last typed in. */
  private isSent = false;

  constructor() {
    this.element.addEventListener("input", () => (this.isSent = false));
    // What is typed here is not meant for the page's own keys.
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.element.requestSubmit();
      if (event.key !== "Escape") event.stopPropagation();
    });
  }

  /** `targetName` is the name of the being that it will be done to, if that is settled. */
  open(form: Form, targetName: string | null, send: (values: ActionArguments) => void): void {
    [this.opener, this.action, this.isSent] = [activeElement(this.element), form.name, false];
    const submit = (values: ActionArguments) => {
      this.isSent = true;
      send(values);
    };
    const title = element("h2", {}, targetName === null ? [form.label] : [`${form.label} `, element("bdi", {}, [targetName])]);
    const cancel = button("Cancel", "Cancel", () => this.close());
    const typed = typedArguments(form);
    const only = typed.length === 1 && !form.confirm ? typed[0] : undefined;
    setText(this.errorText, "");
    this.element.ariaLabel = form.label;
    if (only?.widget.type === "choice") {
      const choose = (word: string) => button(humanise(word), humanise(word), () => submit({ [only.name]: word }));
      const choices = only.widget.options.map(choose);
      const list = element("div", { class: "choices", role: "group", "aria-label": only.label }, choices);
      this.show([title, list, this.errorText, element("footer", {}, [cancel])], choices[0]);
      this.element.onsubmit = (event) => event.preventDefault();
      return;
    }
    const inputs = this.drafts.get(form.name) ?? typed.map((entry) => new EntryInput(entry));
    this.drafts.set(form.name, inputs);
    const question = form.confirm ? [element("p", {}, [form.confirm])] : [];
    const footer = element("footer", {}, [cancel, element("button", { class: "primary" }, [form.label])]);
    const fields = inputs.map((input) => input.element);
    this.show([title, ...question, ...fields, this.errorText, footer], inputs.at(0)?.input ?? cancel);
    this.element.onsubmit = (event) => {
      event.preventDefault();
      const validationError = inputs.map((input) => input.validationError).find(Boolean);
      setText(this.errorText, validationError ?? "");
      const filled = inputs.filter((input) => !input.isOmitted);
      if (!validationError) submit(Object.fromEntries(filled.map(({ entry, value }) => [entry.name, value])));
    };
  }

  /** Whether it stands open just as it was when it sent this action. */
  awaits(action: string): boolean {
    return !this.element.hidden && this.action === action && this.isSent;
  }

  /** Says whether it was open. */
  close(): boolean {
    const wasOpen = !this.element.hidden;
    const within = this.element.querySelector<HTMLElement>(":focus");
    // The opener may be the page itself, which cannot be focused.
    within?.blur();
    if (within && this.opener instanceof HTMLElement) this.opener.focus();
    this.element.hidden = true;
    return wasOpen;
  }

  /** Takes in the world's answer to an action, and says whether its form is open to show a refusal. */
  onAnswer(action: string, refusal: string | null): boolean {
    const isOpen = !this.element.hidden && this.action === action;
    if (isOpen) setText(this.errorText, refusal ?? "");
    if (!refusal) this.drafts.delete(action);
    if (!refusal && isOpen) this.close();
    return isOpen;
  }

  private show(parts: Node[], first: HTMLElement): void {
    this.element.replaceChildren(...parts);
    this.element.hidden = false;
    first.focus();
  }
}
