/** The card: a panel with the selected being's name, activity and readouts. */

import type { Send } from "../host";
import type { Card, Row } from "../protocol";
import { element, patch, swatch, humanise, setText } from "./dom";
import { Panel } from "./panel";

function value({ label, text, bar, swatches }: Row): Node[] {
  if (swatches.length) {
    const colours = element("span", { role: "img", "aria-label": text }, swatches.map(swatch));
    return [colours];
  }
  const number = element("span", {}, [text]);
  if (bar === null) return [number];
  const track = element("span", { class: "bar", title: label, "aria-hidden": "true" });
  track.style.setProperty("--share", String(bar));
  return [track, number];
}

/** Text that is longer than this gets the card's whole width. */
const MAX_NARROW_LENGTH = 20;

function list(rows: readonly Row[]): HTMLElement {
  const pair = (row: Row) => {
    const isWide = !row.swatches.length && (row.text.length > MAX_NARROW_LENGTH || row.text.includes("\n"));
    const width: Record<string, string> = isWide ? { class: "wide" } : {};
    return [element("dt", width, [row.label]), element("dd", { ...width, ...(isWide && { dir: "auto" }) }, value(row))];
  };
  return element("dl", {}, rows.flatMap(pair));
}

/** The ungrouped rows, and then a collapsible section for each heading. */
function sections(rows: readonly Row[]): HTMLElement[] {
  const under = (heading: string | null) => list(rows.filter((row) => row.under === heading));
  const folded = (heading: string) => element("details", {}, [element("summary", {}, [heading]), under(heading)]);
  return [under(null), ...[...new Set(rows.flatMap((row) => row.under ?? []))].map(folded)];
}

export class CardPanel {
  readonly panel: Panel;
  private readonly dot = swatch(null);
  private readonly name = element("span", { class: "name" });
  private readonly kind = element("small");
  private readonly activityText = element("p", { class: "doing" });
  private readonly rows = element("div");
  private shownRows = "";

  constructor(send: Send, buttons: HTMLElement) {
    const title = element("span", { "aria-live": "polite" }, [this.dot, this.name, this.kind]);
    const close = () => send({ view: { select: null } });
    this.panel = new Panel("card", title, [this.activityText, this.rows, buttons], close);
  }

  show(card: Card | null): void {
    this.panel.toggle(card !== null);
    if (!card) return;
    const { name, kind, activity, colour } = card.caption;
    this.panel.element.style.setProperty("--own", colour);
    setText(this.name, name);
    const isInName = ` ${name.toLowerCase()} `.includes(` ${humanise(kind).toLowerCase()} `);
    setText(this.kind, isInName ? "" : humanise(kind));
    const others = card.with.length ? ` · ${card.with.join(", ")}` : "";
    setText(this.activityText, humanise(activity ?? "") + others);

    const rows = JSON.stringify(card.rows);
    if (rows === this.shownRows) return;
    this.shownRows = rows;
    patch(this.rows, sections(card.rows));
  }
}
