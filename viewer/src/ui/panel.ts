/** A side panel with a title and a close button. */

import { X } from "lucide";
import { button, element } from "./dom";

/** Fires `toggle` when it opens or closes. */
export class Panel extends EventTarget {
  readonly element: HTMLElement;

  constructor(name: string, title: Node | string, content: Node[], close?: () => void) {
    super();
    const closeButton = button(`Close ${name}`, X, close ?? (() => this.toggle(false)));
    const header = element("header", {}, [element("h2", {}, [title]), closeButton]);
    const attributes = { class: `panel ${name}`, "aria-label": name, hidden: "" };
    this.element = element("section", attributes, [header, ...content]);
  }

  get open(): boolean {
    return !this.element.hidden;
  }

  toggle(open = !this.open): void {
    if (open === this.open) return;
    this.element.hidden = !open;
    this.dispatchEvent(new Event("toggle"));
  }
}
