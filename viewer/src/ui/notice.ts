/** The status message over the page: loading, disconnected, a fatal error, or a toast. */

import { element } from "./dom";

type NoticeKind = "loading" | "disconnected" | "broken" | "toast";

export class Notice {
  readonly box: HTMLElement;
  private timer?: number;

  /** Uses `box` as its element, or else creates one. */
  constructor(box: HTMLElement | null = null) {
    this.box = box ?? element("div", { class: "notice", role: "status" });
  }

  /** `buttons` offer ways to recover. */
  show(kind: NoticeKind, headline: string, detail = "", buttons: readonly HTMLElement[] = []): void {
    clearTimeout(this.timer);
    if (kind === "toast") this.timer = setTimeout(() => this.hide(), 6000);
    if (this.box.textContent === headline + detail) return;
    this.box.dataset.kind = kind;
    this.box.replaceChildren(element("p", {}, [headline]), element("small", {}, [detail]));
    if (buttons.length) this.box.append(element("footer", {}, buttons));
  }

  hide(): void {
    delete this.box.dataset.kind;
    this.box.replaceChildren();
  }
}
