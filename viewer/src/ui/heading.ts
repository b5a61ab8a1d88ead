/** The heading: the world's title, the being on camera, and the button that lets go of the camera. */

import { ChevronLeft } from "lucide";
import type { Send } from "../host";
import type { Frame, Page } from "../protocol";
import { button, element, icon, swatch, humanise, setText } from "./dom";

/** What it is called to let go of the camera. */
export function releaseLabel({ directed }: Page): string {
  return directed ? "Back to the director" : "Reset the view";
}

export class Heading {
  readonly element: HTMLElement;
  private readonly title = element("h1");
  private readonly dot = swatch(null);
  private readonly name = element("b");
  private readonly activityText = element("span");
  private readonly release: HTMLElement;

  constructor(send: Send, inGallery: boolean) {
    const back = element("a", { href: ".", title: "All worlds", "aria-label": "All worlds" }, [
      icon(ChevronLeft),
    ]);
    this.release = button("", "", () => send({ view: "release" }));
    this.element = element("header", { class: "heading" }, [
      element("div", {}, inGallery ? [back, this.title] : [this.title]),
      element("p", { class: "caption" }, [this.dot, this.name, this.activityText]),
      this.release,
    ]);
  }

  open(page: Page): void {
    setText(this.title, page.title);
    this.release.title = this.release.ariaLabel = this.release.textContent = releaseLabel(page);
  }

  show({ camera, panels }: Frame): void {
    this.release.hidden = camera.operator === "director" || camera.operator === "visitor";
    if (!panels) return;
    this.dot.style.background = panels.filmed?.colour ?? "";
    this.dot.parentElement?.toggleAttribute("hidden", !panels.filmed);
    setText(this.name, panels.filmed?.name ?? "");
    setText(this.activityText, humanise(panels.filmed?.activity ?? ""));
  }
}
