/** Shows why the selected being does what it does, what it holds about others, and its stories. */

import type { Send } from "../../host";
import type { Frame, Inspection, Story } from "../../protocol";
import { button, clockTime, element, patch, set, swatch, words } from "../dom";
import { Panel } from "../panel";
import { biographySheet } from "./biography";
import { bondsSheet } from "./bonds";
import { choiceSheet } from "./choice";
import { mention, remark } from "./parts";

const SHEETS = ["Why", "Bonds", "Stories"] as const;
type Sheet = (typeof SHEETS)[number];

function summary({ now, began }: Inspection): Node[] {
  const doing = element("b", {}, [words(now.doing ?? "between activities")]);
  // A place is left to the words on its movement.
  const target = now.target && now.target.id !== null ? [" → ", mention(now.target)] : [];
  return [
    element("p", {}, [doing, ...target, ` · ${now.movement}`]),
    ...(began ? [remark(`${clockTime(began.time)} ${began.text}`)] : []),
  ];
}

export class Inspector {
  readonly panel: Panel;
  private readonly title = element("span");
  private readonly summary = element("div", { class: "summary" });
  private readonly buttons = SHEETS.map((sheet) => button(sheet, sheet, () => this.turnTo(sheet)));
  private readonly switcher = element("nav", { "aria-label": "Sheets" }, this.buttons);
  private readonly content = element("div", { class: "content", tabindex: "0" });
  private sheet: Sheet = "Why";
  private inspection: Inspection | null = null;
  /** The story that the person came here by. */
  private traced: Story | null = null;

  constructor(private readonly send: Send) {
    this.panel = new Panel("inspector", this.title, [this.summary, this.switcher, this.content]);
    this.panel.addEventListener("toggle", () => {
      send({ view: { inspect: this.panel.open } });
      if (!this.panel.open) this.forget();
    });
    this.panel.element.addEventListener("click", ({ target }) => {
      const id = target instanceof Element && target.closest("[data-being]")?.getAttribute("data-being");
      if (id) send({ view: { select: Number(id) } });
    });
  }

  open(): void {
    this.forget();
    if (this.panel.open) this.send({ view: { inspect: true } });
  }

  show({ inspection, selected }: Frame): void {
    const shown = inspection ?? (selected === null ? null : this.inspection);
    if (!this.panel.open || shown === this.inspection) return;
    if (shown?.id !== this.inspection?.id) this.content.scrollTop = 0;
    this.inspection = shown;
    this.draw();
  }

  /** Opens on a story's hero, with the story's causes. */
  trace(story: Story): void {
    this.traced = story;
    this.send({ view: { select: story.who[0] } });
    this.panel.toggle(true);
    this.turnTo("Stories");
    this.content.focus();
  }

  private forget(): void {
    this.inspection = this.traced = null;
    this.draw();
  }

  private turnTo(sheet: Sheet): void {
    this.sheet = sheet;
    this.content.replaceChildren();
    this.draw();
  }

  private draw(): void {
    const { inspection } = this;
    this.switcher.hidden = !inspection;
    this.buttons.forEach((each, at) => set(each, { "aria-pressed": String(SHEETS[at] === this.sheet) }));
    if (!inspection) {
      patch(this.title, [new Text("Inspector")]);
      patch(this.summary, [remark("Click someone, or press N, to see what is on their mind.")]);
      return patch(this.content, this.traced ? biographySheet([], this.traced) : []);
    }
    const { name, kind, colour } = inspection.caption;
    const parts = [swatch(colour), element("span", { class: "name" }, [name]), element("small", {}, [words(kind)])];
    patch(this.title, parts);
    patch(this.summary, summary(inspection));
    patch(this.content, this.contentOf(inspection));
  }

  private contentOf(inspection: Inspection): Node[] {
    if (this.sheet === "Why") return choiceSheet(inspection);
    if (this.sheet === "Bonds") return bondsSheet(inspection);
    return biographySheet(inspection.biography, this.traced?.who.includes(inspection.id) ? this.traced : null);
  }
}
