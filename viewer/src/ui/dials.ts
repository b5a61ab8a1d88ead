/** Lays out a world's dials (parameters): the ungrouped ones, and then a tab for each heading. */

import type { Send } from "../host";
import type { Argument, Entry } from "../protocol";
import { type DialControl, createDialControl } from "./dial";
import { element } from "./dom";

/** Milliseconds between a moving slider's messages. */
const SEND_INTERVAL = 50;
/** For this many milliseconds after the user moves a dial, the host's values are stale and are ignored. */
const IGNORE_HOST_FOR = 1000;

export class Dials {
  readonly element = element("div", { class: "dials" });
  private dials: DialControl[] = [];
  private movedAt = -Infinity;
  private readonly unsent = new Map<string, Argument>();
  private heading: string | null = null;

  constructor(private readonly send: Send) {}

  open(entries: readonly Entry[]): void {
    this.dials = entries.map((entry) => createDialControl(entry, (value) => this.onChange(entry.name, value)));
    const under = (heading: string | null) =>
      this.dials.filter((_, index) => entries[index].under === heading).map((dial) => dial.element);
    const headings = [...new Set(entries.flatMap((entry) => entry.under ?? []))];
    this.element.replaceChildren(...under(null), ...this.tabs(headings, under));
  }

  show(values: readonly Argument[]): void {
    if (performance.now() - this.movedAt < IGNORE_HOST_FOR) return;
    this.dials.forEach((dial, index) => dial.show(values[index]));
  }

  private tabs(headings: string[], content: (heading: string) => Node[]): HTMLElement[] {
    if (!headings.length) return [];
    const tabPanel = element("div", { role: "tabpanel" });
    const tabs = headings.map((heading) => element("button", { type: "button", role: "tab" }, [heading]));
    const choose = (chosen: number) => {
      tabPanel.ariaLabel = this.heading = headings[chosen];
      tabPanel.replaceChildren(...content(this.heading));
      tabPanel.scrollTop = 0;
      tabs.forEach((tab, index) => {
        tab.ariaSelected = String(index === chosen);
        tab.tabIndex = index === chosen ? 0 : -1;
      });
    };
    tabs.forEach((tab, index) => {
      tab.addEventListener("click", () => choose(index));
      tab.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[event.key];
        if (!step) return;
        event.stopPropagation();
        choose((index + step) % tabs.length);
        tabs[(index + step) % tabs.length].focus();
      });
    });
    choose(Math.max(headings.indexOf(this.heading ?? ""), 0));
    return [element("div", { role: "tablist" }, tabs), tabPanel];
  }

  private onChange(name: string, value: Argument): void {
    this.movedAt = performance.now();
    if (!this.unsent.size) setTimeout(() => this.flush(), SEND_INTERVAL);
    this.unsent.set(name, value);
  }

  private flush(): void {
    for (const [name, value] of this.unsent) this.send({ host: { dial: { name, value } } });
    this.unsent.clear();
  }
}
