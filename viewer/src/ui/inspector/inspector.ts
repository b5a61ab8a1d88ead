/** The inspector panel: shows why the selected being does what it does, its bonds and its stories. */

import type { Send } from "../../host";
import type { Frame, Inspection, Story } from "../../protocol";
import { button, formatTime, element, patch, setAttributes, swatch, humanise } from "../dom";
import { Panel } from "../panel";
import { biographyTab } from "./biography";
import { bondsTab } from "./bonds";
import { choiceTab } from "./choice";
import { mention, remark } from "./parts";

const TABS = ["Why", "Bonds", "Stories"] as const;
type Tab = (typeof TABS)[number];

function summary({ now, began }: Inspection): Node[] {
  const doing = element("b", {}, [humanise(now.doing ?? "between activities")]);
  // A target that is a place is left out, since `movement` already names it.
  const target = now.target && now.target.id !== null ? [" → ", mention(now.target)] : [];
  return [
    element("p", {}, [doing, ...target, ` · ${now.movement}`]),
    ...(began ? [remark(`${formatTime(began.time)} ${began.text}`)] : []),
  ];
}

export class Inspector {
  readonly panel: Panel;
  private readonly title = element("span");
  private readonly summary = element("div", { class: "summary" });
  private readonly buttons = TABS.map((tab) => button(tab, tab, () => this.selectTab(tab)));
  private readonly tabBar = element("nav", { "aria-label": "Sheets" }, this.buttons);
  private readonly content = element("div", { class: "content", tabindex: "0" });
  private tab: Tab = "Why";
  private inspection: Inspection | null = null;
  /** The story that the user clicked in the ticker to open the inspector. */
  private traced: Story | null = null;

  constructor(private readonly send: Send) {
    this.panel = new Panel("inspector", this.title, [this.summary, this.tabBar, this.content]);
    this.panel.addEventListener("toggle", () => {
      send({ view: { inspect: this.panel.open } });
      if (!this.panel.open) this.reset();
    });
    this.panel.element.addEventListener("click", ({ target }) => {
      const id = target instanceof Element && target.closest("[data-being]")?.getAttribute("data-being");
      if (id) send({ view: { select: Number(id) } });
    });
  }

  open(): void {
    this.reset();
    if (this.panel.open) this.send({ view: { inspect: true } });
  }

  show({ inspection, selected }: Frame): void {
    const shown = inspection ?? (selected === null ? null : this.inspection);
    if (!this.panel.open || shown === this.inspection) return;
    if (shown?.id !== this.inspection?.id) this.content.scrollTop = 0;
    this.inspection = shown;
    this.draw();
  }

  /** Selects a story's main character, and opens the Stories tab on that story. */
  trace(story: Story): void {
    this.traced = story;
    this.send({ view: { select: story.who[0] } });
    this.panel.toggle(true);
    this.selectTab("Stories");
    this.content.focus();
  }

  private reset(): void {
    this.inspection = this.traced = null;
    this.draw();
  }

  private selectTab(tab: Tab): void {
    this.tab = tab;
    this.content.replaceChildren();
    this.draw();
  }

  private draw(): void {
    const { inspection } = this;
    this.tabBar.hidden = !inspection;
    this.buttons.forEach((each, at) => setAttributes(each, { "aria-pressed": String(TABS[at] === this.tab) }));
    if (!inspection) {
      patch(this.title, [new Text("Inspector")]);
      patch(this.summary, [remark("Click someone, or press N, to see what is on their mind.")]);
      return patch(this.content, this.traced ? biographyTab([], this.traced) : []);
    }
    const { name, kind, colour } = inspection.caption;
    const parts = [swatch(colour), element("span", { class: "name" }, [name]), element("small", {}, [humanise(kind)])];
    patch(this.title, parts);
    patch(this.summary, summary(inspection));
    patch(this.content, this.contentOf(inspection));
  }

  private contentOf(inspection: Inspection): Node[] {
    if (this.tab === "Why") return choiceTab(inspection);
    if (this.tab === "Bonds") return bondsTab(inspection);
    return biographyTab(inspection.biography, this.traced?.who.includes(inspection.id) ? this.traced : null);
  }
}
