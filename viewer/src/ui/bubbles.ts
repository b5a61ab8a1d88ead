/** Speech bubbles over those who speak. They are text in a live region, so a screen reader says each once. */

import type { ScreenPoint } from "../gestures";
import type { Bubble } from "../protocol";
import { element } from "./dom";

/** In CSS pixels: between a head and its bubble, and between a bubble and another or the edge. */
const TAIL = 12;
const GAP = 4;

export class Bubbles {
  readonly element = element("div", { class: "bubbles", role: "log", "aria-label": "What is said" });
  private shown = new Map<string, { bubble: Bubble; element: HTMLElement }>();

  show(bubbles: readonly Bubble[]): void {
    const before = this.shown;
    this.shown = new Map(
      bubbles.map((bubble) => {
        const key = `${bubble.id} ${bubble.time} ${bubble.text}`;
        return [key, { bubble, element: before.get(key)?.element ?? this.add(bubble) }];
      }),
    );
    for (const [key, { element }] of before) if (!this.shown.has(key)) element.remove();
  }

  /** The nearest keeps its place, and any that would overlap another moves up. */
  place(anchor: (bubble: Bubble) => ScreenPoint | null): void {
    if (!this.shown.size) return;
    const { clientWidth, clientHeight } = this.element;
    const sizes = [...this.shown.values()].map((it) => ({ ...it, width: it.element.offsetWidth, height: it.element.offsetHeight }));
    const placed: DOMRect[] = [];
    for (const { bubble, element, width, height } of sizes) {
      const at = anchor(bubble);
      const isInSight = at !== null && at[0] > 0 && at[0] < 1 && at[1] < 1;
      element.classList.toggle("unseen", !isInSight);
      if (!isInSight) continue;
      const [x, y] = [at[0] * clientWidth, at[1] * clientHeight];
      const box = new DOMRect(Math.max(GAP, Math.min(x - width / 2, clientWidth - width - GAP)), Math.max(GAP, y - height - TAIL), width, height);
      for (const other of placed.sort((one, other) => other.y - one.y)) {
        if (box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom) box.y = other.y - height - GAP;
      }
      placed.push(box);
      element.style.translate = `${box.x.toFixed(1)}px ${box.y.toFixed(1)}px`;
      element.style.setProperty("--tail", `${Math.max(14, Math.min(x - box.x, width - 14)).toFixed(1)}px`);
    }
  }

  private add({ name, text }: Bubble): HTMLElement {
    const parts = [element("b", { dir: "auto" }, [name]), " ", element("span", { dir: "auto" }, [text])];
    return this.element.appendChild(element("p", { class: "unseen" }, parts));
  }
}
