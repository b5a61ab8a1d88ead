/** Draws the world from above, with each being's activity, and the world's counters under it. */

import type { Send } from "../connection";
import type { Camera, Frame, Mark, Page, Plan } from "../protocol";
import { element, set, shape, words, write } from "./dom";
import { arrange, offset, type Label } from "./labels";
import { Panel } from "./panel";

/** The side of the drawing, and the room around the ground, in its own units. */
const SIZE = 320;
const MARGIN = 8;
/** About the width of a letter. */
const LETTER = 4.9;

interface Drawn {
  readonly group: SVGGElement;
  readonly dot: SVGCircleElement;
  readonly text: SVGTextElement;
  side: number;
}

export class PlanPanel {
  readonly panel: Panel;
  private readonly ground = shape("rect", { class: "ground" });
  private readonly sight = shape("path", { class: "sight" });
  private readonly things = shape("g", { class: "things" });
  private readonly scenes = shape("g", { class: "scenes" });
  private readonly beings = shape("g", { class: "beings" });
  private readonly counters = element("dl", { class: "counters" });
  private readonly drawn = new Map<number, Drawn>();

  constructor(private readonly send: Send) {
    const layers = [this.ground, this.sight, this.things, this.scenes, this.beings];
    const drawing = shape("svg", { viewBox: `0 0 ${SIZE} ${SIZE}`, class: "drawing" }, layers);
    this.panel = new Panel("plan", "Plan", [drawing, this.counters]);
    this.panel.toggle(matchMedia("(min-width: 1100px) and (min-height: 600px)").matches);
    this.panel.addEventListener("toggle", () => send({ view: { plan: this.panel.open } }));
  }

  open(page: Page): void {
    const counter = (label: string) => element("div", {}, [element("dt", {}, [label]), element("dd")]);
    this.counters.replaceChildren(...page.counters.map(counter));
    this.keepOnly([]);
    this.send({ view: { plan: this.panel.open } });
  }

  show({ panels, camera, selected }: Frame): void {
    if (!panels?.plan) return;
    this.counters.querySelectorAll("dd").forEach((value, i) => write(value, panels.counters[i]));
    this.draw(panels.plan, camera, selected);
  }

  private draw(plan: Plan, camera: Camera, selected: number | null): void {
    const scale = (SIZE / 2 - MARGIN) / Math.max(...plan.reach);
    const place = (at: readonly number[]) =>
      [0, 1].map((axis) => SIZE / 2 + (at[axis] - plan.centre[axis]) * scale);
    const [across, down] = plan.reach.map((reach) => reach * scale);
    set(this.ground, { x: SIZE / 2 - across, y: SIZE / 2 - down, width: 2 * across, height: 2 * down });
    set(this.ground, { rx: plan.round ? across : 10 });

    const { target, yaw, pitch, distance } = camera.orbit;
    const level = distance * Math.cos(pitch) * scale;
    const [x, y] = place([target[0], target[2]]);
    const wedge = `M0 ${level}L${-0.7 * level} ${-0.6 * level}Q0 ${-level} ${0.7 * level} ${-0.6 * level}Z`;
    set(this.sight, { d: wedge, transform: `translate(${x} ${y}) rotate(${(-yaw * 180) / Math.PI})` });

    this.keepOnly(plan.marks);
    const labels = new Map<number, Label>();
    for (const mark of plan.marks) {
      const drawn = this.drawn.get(mark.id) ?? this.add(mark);
      const [x, y] = place(mark.at);
      const activity = words(mark.activity ?? "");
      set(drawn.group, { transform: `translate(${x} ${y})` });
      set(drawn.dot, { r: Math.max(mark.radius * scale, activity ? 4 : 1.8), fill: mark.colour });
      drawn.group.classList.toggle("selected", mark.id === selected);
      drawn.group.classList.toggle("together", plan.scenes.some((cast) => cast.includes(mark.id)));
      write(drawn.text, activity);
      if (activity) labels.set(mark.id, { x, y, width: activity.length * LETTER, side: drawn.side });
    }
    arrange([...labels.values()], SIZE);
    for (const [id, drawn] of this.drawn) {
      const label = labels.get(id);
      if (!label) continue;
      const [x, y] = offset(label);
      drawn.side = label.side;
      set(drawn.text, { x, y });
    }
    const members = plan.scenes.map((cast) => cast.flatMap((id) => labels.get(id) ?? []));
    this.scenes.replaceChildren(...members.map(ring));
  }

  private add({ id, name, activity }: Mark): Drawn {
    const dot = shape("circle", {}, [shape("title", {}, [name])]);
    const text = shape("text");
    const group = shape("g", {}, [dot, text]);
    group.addEventListener("click", () => this.send({ view: { select: id } }));
    (activity === null ? this.things : this.beings).append(group);
    const drawn = { group, dot, text, side: 0 };
    this.drawn.set(id, drawn);
    return drawn;
  }

  private keepOnly(marks: readonly Mark[]): void {
    const present = new Set(marks.map(({ id }) => id));
    for (const [id, { group }] of this.drawn) {
      if (present.has(id)) continue;
      group.remove();
      this.drawn.delete(id);
    }
  }
}

/** Joins a scene's members in order around their middle, so that the lines never cross. */
function ring(members: readonly Label[]): SVGElement {
  const mean = (axis: "x" | "y") => members.reduce((sum, at) => sum + at[axis], 0) / members.length;
  const bearing = ({ x, y }: Label) => Math.atan2(y - mean("y"), x - mean("x"));
  const around = members.toSorted((one, other) => bearing(one) - bearing(other));
  return shape("polygon", { points: around.map(({ x, y }) => `${x},${y}`).join(" ") });
}
