/** The toolbar that every world has, and its keyboard shortcuts. */

import { Camera, CircleHelp, Map, Pause, Play, RedoDot, ScanSearch, SlidersHorizontal } from "lucide";
import type { Send } from "../host";
import type { Status } from "../protocol";
import { button, element, icon, setAttributes, setText } from "./dom";
import type { Panel } from "./panel";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

export class Toolbar {
  readonly element: HTMLElement;
  private readonly pause: HTMLButtonElement;
  private readonly step: HTMLButtonElement;
  private readonly speed: HTMLButtonElement;
  private readonly keys: Partial<Record<string, () => void>>;
  private status?: Status;

  constructor(
    private readonly send: Send,
    panels: Record<"plan" | "inspector" | "settings" | "help", Panel>,
    savePicture: () => void,
  ) {
    this.pause = button("Pause", Pause, () => send({ host: { pause: !this.status?.paused } }));
    this.step = button("One step", RedoDot, () => send({ host: { step: 1 } }));
    this.speed = button("Speed", "1×", () => this.changeSpeed(1, true));
    const opener = (label: string, content: typeof Map, panel: Panel) => {
      const created = button(label, content, () => panel.toggle());
      const sync = () => {
        setAttributes(created, { "aria-expanded": String(panel.open) });
        if (panel.open) for (const other of Object.values(panels)) if (other !== panel) other.toggle(false);
      };
      panel.addEventListener("toggle", sync);
      sync();
      return created;
    };
    const plan = opener("Plan", Map, panels.plan);
    const inspector = opener("Inspector", ScanSearch, panels.inspector);
    const settings = opener("Seed and dials", SlidersHorizontal, panels.settings);
    const help = opener("Help", CircleHelp, panels.help);
    const picture = button("Save a picture", Camera, savePicture);
    const buttons = [this.step, this.pause, this.speed, plan, inspector, settings, picture, help];
    this.element = element("nav", { class: "toolbar", "aria-label": "Controls" }, buttons);
    this.keys = {
      " ": () => this.pause.click(),
      ".": () => this.step.click(),
      "[": () => this.changeSpeed(-1, false),
      "]": () => this.changeSpeed(1, false),
      m: () => plan.click(),
      i: () => inspector.click(),
      o: () => settings.click(),
      p: savePicture,
      "?": () => help.click(),
    };
  }

  show(status: Status): void {
    this.status = status;
    const label = status.paused ? "Play" : "Pause";
    setAttributes(this.pause, { title: label, "aria-label": label });
    this.pause.replaceChildren(icon(status.paused ? Play : Pause));
    setText(this.speed, `${{ 0.25: "¼", 0.5: "½" }[status.speed] ?? status.speed}×`);
    setAttributes(this.speed, { "aria-label": `Speed: ${status.speed} times` });
    for (const owned of [this.pause, this.step, this.speed]) owned.disabled = !status.owner;
    this.step.hidden = !status.paused;
  }

  /** Returns whether the key is one of the toolbar's. */
  press(key: string): boolean {
    this.keys[key]?.();
    return key in this.keys;
  }

  private changeSpeed(by: number, wraps: boolean): void {
    if (!this.status?.owner) return;
    const index = SPEEDS.indexOf(this.status.speed) + by;
    if (wraps || index in SPEEDS) this.send({ host: { speed: SPEEDS[index % SPEEDS.length] } });
  }
}
