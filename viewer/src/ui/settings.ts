/** The settings panel: the seed, the world's dials and the effect switches. */

import { Dices, RotateCcw } from "lucide";
import type { Send } from "../host";
import type { Frame, Page } from "../protocol";
import { Dials } from "./dials";
import { button, formatTime, element, setText } from "./dom";
import { Panel } from "./panel";

export class SettingsPanel {
  readonly panel: Panel;
  private readonly about = element("p", { class: "about" });
  private readonly seed = element("input", {
    inputmode: "numeric",
    pattern: "[0-9]{1,20}",
    title: "A whole number",
    required: "",
  });
  private readonly dials: Dials;
  private readonly controls: HTMLFieldSetElement;
  private readonly footer = element("p", { class: "footer" });
  private running = "";
  private isNew = true;
  private hash: string | null = null;

  /** Any user may change `switches`. The other controls are only for the world's owner. */
  constructor(
    send: Send,
    private readonly switches: HTMLElement,
  ) {
    this.dials = new Dials(send);
    const restart = (seed: string) => send({ host: { seed } });
    const again = button("Start again from this seed", RotateCcw, () => form.requestSubmit());
    const form = element("form", { class: "seed" }, [
      element("label", {}, ["Seed", this.seed]),
      again,
      button("Start from a random seed", Dices, () => restart(String(Math.floor(Math.random() * 1e6)))),
    ]);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      restart(this.seed.value);
      this.seed.value = this.running;
    });
    // The box shows the seed that is running, except while another is being typed. Safari gives a button no focus.
    again.addEventListener("mousedown", (event) => event.preventDefault());
    form.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget !== again && relatedTarget !== this.seed) this.seed.value = this.running;
    });
    this.controls = element("fieldset", {}, [form, this.dials.element]);
    this.panel = new Panel("settings", "World", [this.about, this.controls, switches, this.footer]);
  }

  open(page: Page): void {
    setText(this.about, page.about);
    this.dials.open(page.dials);
    this.panel.element.classList.toggle("foremost", page.dials_open);
    // Only on the first load: after a reconnect the panel stays as the user left it.
    if (page.dials_open && this.isNew) {
      this.footer.before(element("details", {}, [element("summary", {}, ["Effects"]), this.switches]));
      this.panel.toggle(true);
    }
    this.isNew = false;
  }

  show({ status, panels, time }: Frame): void {
    if (status) {
      this.controls.disabled = !status.owner;
      this.hash = status.hash;
      if (status.seed !== this.running) this.seed.value = this.running = status.seed;
    }
    setText(this.footer, formatTime(time) + (this.hash ? ` · hash ${this.hash}` : ""));
    if (panels) this.dials.show(panels.dials);
  }
}
