/** The inspector's Bonds tab: a graph of relationships with a strand for each field, and the memories behind them. */

import type { Inspection, Tie } from "../../protocol";
import { element, svgElement, swatch, humanise } from "../dom";
import { selectsBeing, memories, mention, remark, signed } from "./parts";

/** In SVG units: half the graph's width, the space for a name above or below it, and the radii of the ring of nodes. */
const HALF_WIDTH = 180;
const NAME_ROOM = 34;
const RING = { across: 142, down: 88 };
/** The width of an edge when all its fields are at their maximum. */
const EDGE = 32;
const WIDEST_STRAND = 10;
/** A longer name is cut short in the graph. The list has it whole. */
const MAX_NAME_LENGTH = 12;
/** From Paul Tol's "bright" scheme, which colour-blind readers can tell apart. */
const HUES = ["#228833", "#ee6677", "#66ccee", "#ccbb44", "#aa3377", "#4477aa"];

function hue(field: number): string {
  return HUES[field % HUES.length];
}

/** `maxima` has, for each field, the value that gives the widest strand. */
function edge({ fields }: Tie, [x, y]: readonly number[], maxima: readonly number[]): SVGElement {
  const [length, lane] = [Math.hypot(x, y), Math.min(EDGE / fields.length, WIDEST_STRAND)];
  const strands = fields.map(([name, value], field) => {
    const aside = (field - (fields.length - 1) / 2) * lane;
    const attributes = {
      d: `M0 0Q${0.55 * length} ${2 * aside} ${length} 0`,
      stroke: hue(field),
      "stroke-width": ((lane * Math.abs(value)) / maxima[field]).toFixed(1),
      "stroke-dasharray": value < 0 ? "4 3" : "none",
    };
    return svgElement("path", attributes, [svgElement("title", {}, [`${humanise(name)} ${signed(value)}`])]);
  });
  return svgElement("g", { class: "edge", transform: `rotate(${(Math.atan2(y, x) * 180) / Math.PI})` }, strands);
}

function node({ toward }: Tie, [x, y]: readonly number[], colour: string | undefined): SVGElement {
  const letters = Array.from(toward.name);
  const name = letters.length > MAX_NAME_LENGTH ? `${letters.slice(0, MAX_NAME_LENGTH - 1).join("")}…` : toward.name;
  return svgElement("g", { class: "node", transform: `translate(${x} ${y})`, ...selectsBeing(toward.id) }, [
    svgElement("circle", { r: 22, class: "reach" }),
    svgElement("circle", { r: 11, fill: colour ?? "var(--sheet)" }),
    svgElement("text", { y: y < -1 ? -21 : 22 }, [name]),
  ]);
}

function graph({ caption, colours }: Inspection, bonds: readonly Tie[]): SVGElement {
  const maxima = bonds[0].fields.map((_, at) => Math.max(1, ...bonds.map(({ fields }) => Math.abs(fields[at][1]))));
  const places = bonds.map((_, index) => {
    const angle = (2 * Math.PI * index) / bonds.length;
    return [RING.across * Math.cos(angle), RING.down * Math.sin(angle)].map(Math.round);
  });
  const colourOf = ({ toward }: Tie) => colours.find(([id]) => id === toward.id)?.[1];
  const halfHeight = NAME_ROOM + Math.max(...places.map(([, y]) => Math.abs(y)));
  const viewBox = `${-HALF_WIDTH} ${-halfHeight} ${2 * HALF_WIDTH} ${2 * halfHeight}`;
  return svgElement("svg", { viewBox, class: "graph", role: "img", "aria-label": `The bonds of ${caption.name}` }, [
    ...bonds.map((bond, index) => edge(bond, places[index], maxima)),
    ...bonds.map((bond, index) => node(bond, places[index], colourOf(bond))),
    svgElement("circle", { r: 16, fill: caption.colour ?? "var(--sheet)" }),
  ]);
}

function fieldList(fields: Tie["fields"], withValues: boolean): HTMLElement {
  const item = ([name, value]: [string, number], field: number) =>
    element("li", {}, [swatch(hue(field)), withValues ? `${humanise(name)} ${signed(value)}` : humanise(name)]);
  return element("ul", { class: withValues ? "fields" : "fields legend" }, fields.map(item));
}

function row(bond: Tie): HTMLElement {
  const heading = element("h3", {}, [mention(bond.toward), bond.pinned ? " (pinned)" : ""]);
  return element("li", {}, [heading, fieldList(bond.fields, true), ...memories(bond.memories)]);
}

export function bondsTab(inspection: Inspection): Node[] {
  // Sorted by name, so that nodes do not move when the values change.
  const bonds = inspection.now.bonds.toSorted((one, other) => one.toward.name.localeCompare(other.toward.name));
  if (!bonds.length) return [remark("It holds nothing about anyone.")];
  return [
    graph(inspection, bonds),
    fieldList(bonds[0].fields, false),
    element("ul", { class: "ties" }, bonds.map(row)),
  ];
}
