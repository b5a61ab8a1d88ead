/** The minimap, which the page calls the plan: the world from above, with each being's activity and the counters below. */

import { ZoomIn, ZoomOut } from "lucide";
import type { Send } from "../host";
import type { Camera, Frame, Mark, Page, Plan } from "../protocol";
import { button, element, icon, setAttributes, svgElement, humanise, setText } from "./dom";
import { arrange, offset, type Label } from "./label-layout";
import { Panel } from "./panel";

/** The map's side, and the margin around the ground, in SVG units. */
const SIZE = 320;
const MARGIN = 8;
/** About the width of a letter. */
const LETTER_WIDTH = 4.9;
/** With more beings than this on the map, dots shrink and only the followed ones are labelled. */
const CROWDED_ABOVE = 40;
const ZOOM = 4;

type MapPoint = Pick<Label, "x" | "y">;

interface Marker {
  readonly group: SVGGElement;
  readonly dot: SVGCircleElement;
  readonly text: SVGTextElement;
  side: number;
}

export class MinimapPanel {
  readonly panel: Panel;
  private readonly ground = svgElement("rect", { class: "ground" });
  private readonly viewCone = svgElement("path", { class: "sight" });
  private readonly things = svgElement("g", { class: "things" });
  private readonly scenes = svgElement("g", { class: "scenes" });
  private readonly beings = svgElement("g", { class: "beings" });
  private readonly counters = element("dl", { class: "counters" });
  private readonly drawing: SVGElement;
  private readonly zoomButton = button("Closer", ZoomIn, () => this.setZoomed(!this.isZoomed));
  private readonly markers = new Map<number, Marker>();
  /** Whether the map shows only the ground around the camera. */
  private isZoomed = false;
  private latest?: Frame;

  /** With `startsOpen`, the panel starts open if the window is large enough. */
  constructor(
    private readonly send: Send,
    startsOpen: boolean,
  ) {
    const layers = [this.ground, this.viewCone, this.things, this.scenes, this.beings];
    this.drawing = svgElement("svg", { viewBox: `0 0 ${SIZE} ${SIZE}`, class: "drawing" }, layers);
    this.panel = new Panel("plan", "Plan", [this.zoomButton, this.drawing, this.counters]);
    this.panel.toggle(startsOpen && matchMedia("(min-width: 1100px) and (min-height: 600px)").matches);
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
    this.counters.querySelectorAll("dd").forEach((value, i) => setText(value, panels.counters[i]));
    this.draw(panels.plan, camera, selected);
  }

  private setZoomed(isZoomed: boolean): void {
    this.isZoomed = isZoomed;
    this.drawing.classList.toggle("close", isZoomed);
    const label = isZoomed ? "The whole ground" : "Closer";
    setAttributes(this.zoomButton, { title: label, "aria-label": label });
    this.zoomButton.replaceChildren(icon(isZoomed ? ZoomOut : ZoomIn));
    if (this.latest) this.show(this.latest);
  }

  private draw(plan: Plan, camera: Camera, selected: number | null): void {
    const { target, yaw, pitch, distance } = camera.orbit;
    const scale = ((this.isZoomed ? ZOOM : 1) * (SIZE / 2 - MARGIN)) / Math.max(...plan.reach);
    const middle = this.isZoomed ? [target[0], target[2]] : plan.centre;
    const toMap = (at: readonly number[]) => [0, 1].map((axis) => SIZE / 2 + (at[axis] - middle[axis]) * scale);
    const [east, south] = toMap(plan.centre);
    const [across, down] = plan.reach.map((reach) => reach * scale);
    setAttributes(this.ground, { x: east - across, y: south - down, width: 2 * across, height: 2 * down });
    setAttributes(this.ground, { rx: plan.round ? across : 10 });

    const coneLength = distance * Math.cos(pitch) * scale;
    const [x, y] = toMap([target[0], target[2]]);
    const wedge = `M0 ${coneLength}L${-0.7 * coneLength} ${-0.6 * coneLength}Q0 ${-coneLength} ${0.7 * coneLength} ${-0.6 * coneLength}Z`;
    setAttributes(this.viewCone, { d: wedge, transform: `translate(${x} ${y}) rotate(${(-yaw * 180) / Math.PI})` });

    this.keepOnly(plan.marks);
    const isOnMap = ({ at }: Mark) => toMap(at).every((along) => along >= 0 && along <= SIZE);
    const crowded = plan.marks.filter((mark) => mark.activity !== null && isOnMap(mark)).length > CROWDED_ABOVE;
    this.zoomButton.hidden = !crowded && !this.isZoomed;
    const together = new Set(plan.scenes.flat());
    const places = new Map<number, MapPoint>();
    const labels = new Map<number, Label>();
    for (const mark of plan.marks) {
      const marker = this.markers.get(mark.id) ?? this.add(mark);
      const [x, y] = toMap(mark.at);
      const followed = mark.id === selected || (crowded && mark.id === camera.subject);
      const activity = followed || (!crowded && isOnMap(mark)) ? humanise(mark.activity ?? "") : "";
      const minRadius = mark.activity === null ? (crowded ? 1.1 : 1.8) : crowded && !followed ? 2.4 : 4;
      places.set(mark.id, { x, y });
      setAttributes(marker.group, { transform: `translate(${x} ${y})` });
      setAttributes(marker.dot, { r: Math.max(mark.radius * scale, minRadius), fill: mark.colour });
      marker.group.classList.toggle("selected", followed);
      marker.group.classList.toggle("together", together.has(mark.id));
      setText(marker.text, activity);
      if (activity) labels.set(mark.id, { x, y, width: activity.length * LETTER_WIDTH, side: marker.side });
    }
    arrange([...labels.values()], SIZE);
    for (const [id, marker] of this.markers) {
      const label = labels.get(id);
      if (!label) continue;
      const [x, y] = offset(label);
      marker.side = label.side;
      setAttributes(marker.text, { x, y });
    }
    const members = plan.scenes.map((ids) => ids.flatMap((id) => places.get(id) ?? []));
    this.scenes.replaceChildren(...members.map(ring));
  }

  private add({ id, name, activity }: Mark): Marker {
    const dot = svgElement("circle", {}, [svgElement("title", {}, [name])]);
    const text = svgElement("text");
    const group = svgElement("g", {}, [dot, text]);
    group.addEventListener("click", () => this.send({ view: { select: id } }));
    (activity === null ? this.things : this.beings).append(group);
    const marker = { group, dot, text, side: 0 };
    this.markers.set(id, marker);
    return marker;
  }

  private keepOnly(marks: readonly Mark[]): void {
    const present = new Set(marks.map(({ id }) => id));
    for (const [id, { group }] of this.markers) {
      if (present.has(id)) continue;
      group.remove();
      this.markers.delete(id);
    }
  }
}

/** Joins a scene's members in order around their middle, so that the lines never cross. */
function ring(members: readonly MapPoint[]): SVGElement {
  const mean = (axis: "x" | "y") => members.reduce((sum, at) => sum + at[axis], 0) / members.length;
  const bearing = ({ x, y }: MapPoint) => Math.atan2(y - mean("y"), x - mean("x"));
  const around = members.toSorted((one, other) => bearing(one) - bearing(other));
  return svgElement("polygon", { points: around.map(({ x, y }) => `${x},${y}`).join(" ") });
}
