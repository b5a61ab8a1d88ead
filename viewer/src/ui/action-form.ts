/** The form in which the user fills in an action's arguments, or confirms it. It keeps a draft until the host accepts it. */

import type { Argument, Form } from "../protocol";
import { button, element, activeElement, humanise, setText } from "./dom";
import { EntryInput } from "./entry";

export type ActionArguments = Record<string, Argument>;

/** The arguments that the user types or chooses, as opposed to those picked with the pointer. */
export function typedArguments(form: Form): Form["arguments"] {
  return form.arguments.filter(({ widget }) => !["point", "being"].includes(widget.type));
}

export class ActionForm {
  readonly element = element("form", { class: "panel action-form", hidden: "" });
  /** The name of the action that the form was last opened for. */
  action?: string;
  private readonly errorText = element("p", { class: "error-text", role: "alert" });
  /** The inputs of each action, for each being that it applies to. They survive a cancel and a lost connection, so that no text is lost by accident. */
  private readonly drafts = new Map<string, EntryInput[]>();
  /** For each action, the draft that it was last opened with. */
  private readonly draftKeys = new Map<string, string>();
  private opener: Element | null = null;
  /** Whether it has been submitted since it was opened or last typed in. */
  private isSent = false;

  constructor() {
    this.element.addEventListener("input", () => (this.isSent = false));
    // Keep typing from triggering the page's keyboard shortcuts.
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.element.requestSubmit();
      if (event.key !== "Escape") event.stopPropagation();
    });
  }

  /** `target` is the being that the action applies to, if that is already known. */
  open(form: Form, target: { id: number | null; name: string } | null, send: (values: ActionArguments) => void): void {
    [this.opener, this.action, this.isSent] = [activeElement(this.element), form.name, false];
    const submit = (values: ActionArguments) => {
      this.isSent = true;
      send(values);
    };
    const title = element("h2", {}, target === null ? [form.label] : [`${form.label} `, element("bdi", {}, [target.name])]);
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
    const key = `${form.name} ${target?.id ?? ""}`;
    const inputs = this.drafts.get(key) ?? typed.map((entry) => new EntryInput(entry));
    this.drafts.set(key, inputs);
    this.draftKeys.set(form.name, key);
    const question = form.confirm ? [element("p", {}, [form.confirm])] : [];
    const footer = element("footer", {}, [cancel, element("button", { class: "primary" }, [form.label])]);
    const fields = inputs.map((input) => input.element);
    this.show([title, ...question, ...fields, this.errorText, footer], inputs.at(0)?.input ?? cancel);
    this.element.onsubmit = (event) => {
      event.preventDefault();
      const validationError = inputs.map((input) => input.omission ?? input.validationError).find(Boolean);
      setText(this.errorText, validationError ?? "");
      const filled = inputs.filter((input) => !input.isOmitted);
      if (!validationError) submit(Object.fromEntries(filled.map(({ entry, value }) => [entry.name, value])));
    };
  }

  /** Whether the form is open and unchanged since it submitted this action. */
  awaits(action: string): boolean {
    return !this.element.hidden && this.action === action && this.isSent;
  }

  /** Returns whether it was open. */
  close(): boolean {
    const wasOpen = !this.element.hidden;
    const within = this.element.querySelector<HTMLElement>(":focus");
    // The opener may be the page itself, which cannot be focused.
    within?.blur();
    this.element.hidden = true;
    if (within && this.opener instanceof HTMLElement) this.opener.focus();
    return wasOpen;
  }

  /** Handles the host's answer to an action. Returns whether that action's form was open to show it. */
  onAnswer(action: string, refusal: string | null): boolean {
    const isOpen = !this.element.hidden && this.action === action;
    if (isOpen) setText(this.errorText, refusal ?? "");
    if (!refusal) this.drafts.delete(this.draftKeys.get(action) ?? "");
    if (!refusal && isOpen) this.close();
    return isOpen;
  }

  private show(parts: Node[], first: HTMLElement): void {
    this.element.replaceChildren(...parts);
    this.element.hidden = false;
    first.focus();
  }
}
