/** Draws the world from above, with each being's activity, and the world's counters under it. */

import { ZoomIn, ZoomOut } from "lucide";
import type { Send } from "../host";
import type { Camera, Frame, Mark, Page, Plan } from "../protocol";
import { button, element, icon, set, shape, words, write } from "./dom";
import { arrange, offset, type Label } from "./label-layout";
import { Panel } from "./panel";

/** The side of the drawing, and the room around the ground, in its own units. */
const SIZE = 320;
const MARGIN = 8;
/** About the width of a letter. */
const LETTER = 4.9;
/** With more beings than this on the sheet, dots shrink and only those followed are labelled. */
const CROWD = 40;
const MAGNIFICATION = 4;

type Place = Pick<Label, "x" | "y">;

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
  private readonly drawing: SVGElement;
  private readonly lens = button("Closer", ZoomIn, () => this.magnify(!this.close));
  private readonly drawn = new Map<number, Drawn>();
  /** Whether the sheet shows only the ground around the camera. */
  private close = false;
  private latest?: Frame;

  /** If it is `eager`, it starts open in a window with room for it. */
  constructor(
    private readonly send: Send,
    eager: boolean,
  ) {
    const layers = [this.ground, this.sight, this.things, this.scenes, this.beings];
    this.drawing = shape("svg", { viewBox: `0 0 ${SIZE} ${SIZE}`, class: "drawing" }, layers);
    this.panel = new Panel("plan", "Plan", [this.lens, this.drawing, this.counters]);
    this.panel.toggle(eager && matchMedia("(min-width: 1100px) and (min-height: 600px)").matches);
    this.panel.addEventListener("toggle", () => send({ view: { plan: this.panel.open } }));
  }

  open(page: Page): void {
    if (page.wordless && !this.latest) this.panel.toggle(false);
    const counter = (label: string) => element("div", {}, [element("dt", {}, [label]), element("dd")]);
    this.counters.replaceChildren(...page.counters.map(counter));
    this.keepOnly([]);
    this.send({ view: { plan: this.panel.open } });
  }

  show(frame: Frame): void {
    const { panels, camera, selected } = frame;
    if (!panels?.plan) return;
    this.latest = frame;
    this.counters.querySelectorAll("dd").forEach((value, i) => write(value, panels.counters[i]));
    this.draw(panels.plan, camera, selected);
  }

  private magnify(close: boolean): void {
    this.close = close;
    this.drawing.classList.toggle("close", close);
    const label = close ? "The whole ground" : "Closer";
    set(this.lens, { title: label, "aria-label": label });
    this.lens.replaceChildren(icon(close ? ZoomOut : ZoomIn));
    if (this.latest) this.show(this.latest);
  }

  private draw(plan: Plan, camera: Camera, selected: number | null): void {
    const { target, yaw, pitch, distance } = camera.orbit;
    const scale = ((this.close ? MAGNIFICATION : 1) * (SIZE / 2 - MARGIN)) / Math.max(...plan.reach);
    const middle = this.close ? [target[0], target[2]] : plan.centre;
    const place = (at: readonly number[]) => [0, 1].map((axis) => SIZE / 2 + (at[axis] - middle[axis]) * scale);
    const [east, south] = place(plan.centre);
    const [across, down] = plan.reach.map((reach) => reach * scale);
    set(this.ground, { x: east - across, y: south - down, width: 2 * across, height: 2 * down });
    set(this.ground, { rx: plan.round ? across : 10 });

    const level = distance * Math.cos(pitch) * scale;
    const [x, y] = place([target[0], target[2]]);
    const wedge = `M0 ${level}L${-0.7 * level} ${-0.6 * level}Q0 ${-level} ${0.7 * level} ${-0.6 * level}Z`;
    set(this.sight, { d: wedge, transform: `translate(${x} ${y}) rotate(${(-yaw * 180) / Math.PI})` });

    this.keepOnly(plan.marks);
    const onSheet = ({ at }: Mark) => place(at).every((along) => along >= 0 && along <= SIZE);
    const crowded = plan.marks.filter((mark) => mark.activity !== null && onSheet(mark)).length > CROWD;
    this.lens.hidden = !crowded && !this.close;
    const together = new Set(plan.scenes.flat());
    const places = new Map<number, Place>();
    const labels = new Map<number, Label>();
    for (const mark of plan.marks) {
      const drawn = this.drawn.get(mark.id) ?? this.add(mark);
      const [x, y] = place(mark.at);
      const followed = mark.id === selected || (crowded && mark.id === camera.subject);
      const activity = followed || (!crowded && onSheet(mark)) ? words(mark.activity ?? "") : "";
      const least = mark.activity === null ? (crowded ? 1.1 : 1.8) : crowded && !followed ? 2.4 : 4;
      places.set(mark.id, { x, y });
      set(drawn.group, { transform: `translate(${x} ${y})` });
      set(drawn.dot, { r: Math.max(mark.radius * scale, least), fill: mark.colour });
      drawn.group.classList.toggle("selected", followed);
      drawn.group.classList.toggle("together", together.has(mark.id));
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
    const members = plan.scenes.map((cast) => cast.flatMap((id) => places.get(id) ?? []));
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
function ring(members: readonly Place[]): SVGElement {
  const mean = (axis: "x" | "y") => members.reduce((sum, at) => sum + at[axis], 0) / members.length;
  const bearing = ({ x, y }: Place) => Math.atan2(y - mean("y"), x - mean("x"));
  const around = members.toSorted((one, other) => bearing(one) - bearing(other));
  return shape("polygon", { points: around.map(({ x, y }) => `${x},${y}`).join(" ") });
}
