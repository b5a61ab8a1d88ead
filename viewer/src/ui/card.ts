/** Tells of the selected being. */

import type { Send } from "../connection";
import type { Card, Row } from "../protocol";
import { element, swatch, words, write } from "./dom";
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

export class CardPanel {
  readonly panel: Panel;
  private readonly dot = swatch(null);
  private readonly name = element("span", { class: "name" });
  private readonly kind = element("small");
  private readonly doing = element("p", { class: "doing" });
  private readonly rows = element("dl");
  private shownRows = "";

  constructor(send: Send) {
    const title = element("span", { "aria-live": "polite" }, [this.dot, this.name, this.kind]);
    const close = () => send({ view: { select: null } });
    this.panel = new Panel("card", title, [this.doing, this.rows], close);
  }

  show(card: Card | null): void {
    this.panel.toggle(card !== null);
    if (!card) return;
    const { name, kind, activity, colour } = card.caption;
    this.panel.element.style.setProperty("--own", colour);
    write(this.name, name);
    write(this.kind, words(kind));
    const company = card.with.length ? ` · ${card.with.join(", ")}` : "";
    write(this.doing, words(activity ?? "") + company);

    const rows = JSON.stringify(card.rows);
    if (rows === this.shownRows) return;
    this.shownRows = rows;
    const pair = (row: Row) => [element("dt", {}, [row.label]), element("dd", {}, value(row))];
    this.rows.replaceChildren(...card.rows.flatMap(pair));
  }
}
