/** The switches for the graphics and sound options, which are stored in `localStorage`. */

import type { Send } from "../host";
import { type Effects, DEFAULT_EFFECTS } from "../effects";
import type { Page } from "../protocol";
import { element } from "./dom";

const LABELS: Record<keyof Effects, string> = {
  shadows: "Shadows",
  footprints: "Footprints",
  footsteps: "Sound of footsteps",
  swinging: "Hair and skirts that swing",
  reaching: "Feet and hands that reach",
  routes: "Navigation mesh and routes",
};
const STORAGE_KEY = "liveling effects";

function loadEffects(): Effects {
  try {
    const stored = localStorage.getItem(STORAGE_KEY);
    return stored ? { ...DEFAULT_EFFECTS, ...(JSON.parse(stored) as Partial<Effects>) } : DEFAULT_EFFECTS;
  } catch {
    return DEFAULT_EFFECTS;
  }
}

export class EffectSwitches {
  readonly element = element("div", { class: "dials" });
  effects: Effects;

  /** An embedded app starts silent, and stores nothing in the embedding page's storage. */
  constructor(
    private readonly send: Send,
    private readonly isEmbedded: boolean,
  ) {
    this.effects = isEmbedded ? { ...DEFAULT_EFFECTS, footsteps: false } : loadEffects();
  }

  open({ space, footfalls, navigated }: Page): void {
    const solid = space === "solid";
    const offered = { shadows: solid, swinging: solid, reaching: solid, footprints: footfalls, footsteps: footfalls, routes: navigated };
    const names = (Object.keys(LABELS) as (keyof Effects)[]).filter((name) => offered[name]);
    this.element.replaceChildren(...names.map((name) => this.switch(name)));
    if (this.effects !== DEFAULT_EFFECTS) this.sendToHost();
  }

  private switch(name: keyof Effects): HTMLElement {
    const input = element("input", { type: "checkbox", role: "switch" });
    input.checked = this.effects[name];
    input.addEventListener("change", () => {
      this.effects = { ...this.effects, [name]: input.checked };
      this.sendToHost();
      try {
        if (!this.isEmbedded) localStorage.setItem(STORAGE_KEY, JSON.stringify(this.effects));
      } catch {
        // Without storage, the choice lasts as long as the page.
      }
    });
    return element("label", { class: "entry" }, [element("span", {}, [LABELS[name]]), element("span"), input]);
  }

  private sendToHost(): void {
    const { routes, reaching, swinging } = this.effects;
    this.send({ view: { routes } });
    this.send({ view: { effects: { reaching, swinging } } });
  }
}
