/** One world's page: passes each frame to its parts, and what the person does to the host. */

import { readFrame, type Received } from "./frame";
import { pressCameraKey, watchPointers, type Spot } from "./gestures";
import { why, type Host, type Listener, type Send } from "./host";
import type { Page, Pointer } from "./protocol";
import { Screen } from "./viewport";
import { Actions } from "./ui/actions";
import { CardPanel } from "./ui/card";
import { element } from "./ui/dom";
import { EffectSwitches } from "./ui/effects";
import { Heading } from "./ui/heading";
import { HelpPanel } from "./ui/help";
import { Inspector } from "./ui/inspector/inspector";
import { LossesPanel } from "./ui/losses";
import { MistakesPanel } from "./ui/mistakes";
import { paint } from "./ui/palette";
import { PlanPanel } from "./ui/minimap";
import { SettingsPanel } from "./ui/settings";
import { Ticker } from "./ui/ticker";
import { Toolbar } from "./ui/toolbar";
import type { Venue } from "./mount-point";
import { Walking } from "./movement-input";

export class Theatre implements Listener {
  readonly element: HTMLElement;
  private readonly send: Send;
  private readonly screen: Screen;
  private readonly heading: Heading;
  private readonly ticker: Ticker;
  private readonly plan: PlanPanel;
  private readonly card: CardPanel;
  private readonly inspector: Inspector;
  private readonly losses = new LossesPanel();
  private readonly help: HelpPanel;
  private readonly mistakes = new MistakesPanel("Not reloaded. The last good version runs on.");
  private readonly settings: SettingsPanel;
  private readonly switches: EffectSwitches;
  private readonly actions: Actions;
  private readonly toolbar: Toolbar;
  private readonly walking: Walking;
  private readonly closing = new AbortController();
  private title = "";
  private space?: Page["space"];
  private latest?: Received;
  /** The animation frame that it waits for, unless it rests. */
  private nextTick?: number;

  constructor(
    connect: (listener: Listener) => Host,
    private readonly venue: Venue,
  ) {
    const [host, { house, notice, isGuest, inGallery }, { signal }] = [connect(this), venue, this.closing];
    const send = (this.send = host.send);
    const keyboard: GlobalEventHandlers = isGuest ? house : window;
    this.switches = new EffectSwitches(send, isGuest);
    this.screen = new Screen(send, () => this.switches.effects, signal);
    this.walking = new Walking(send, () => this.screen.camera, keyboard, signal);
    this.heading = new Heading(send, inGallery);
    this.help = new HelpPanel(isGuest);
    this.inspector = new Inspector(send);
    this.ticker = new Ticker(send, (story) => this.inspector.trace(story));
    this.plan = new PlanPanel(send, !isGuest);
    this.actions = new Actions(host, notice);
    this.card = new CardPanel(send, this.actions.onCard);
    this.settings = new SettingsPanel(send, this.switches.element);
    const panels = {
      plan: this.plan.panel,
      inspector: this.inspector.panel,
      settings: this.settings.panel,
      help: this.help.panel,
    };
    const save = () => this.screen.save(`${this.title} ${Math.floor(this.latest?.time ?? 0)}s`);
    this.toolbar = new Toolbar(send, panels, save);

    const side = [this.card.panel, ...Object.values(panels)].map((panel) => panel.element);
    this.element = element(isGuest ? "div" : "main", { class: "theatre", "data-state": "loading" }, [
      this.screen.canvas,
      this.heading.element,
      element("div", { class: "controls" }, [this.actions.element, this.toolbar.element]),
      element("div", { class: "side" }, side),
      this.ticker.element,
      this.walking.stick,
      this.losses.element,
      this.mistakes.element,
    ]);
    watchPointers(this.screen.canvas, () => this.screen.camera, this.point.bind(this), isGuest);
    keyboard.addEventListener("keydown", (event) => this.press(event) && event.preventDefault(), { signal });
    house.prepend(this.element);
    this.rest(false);
  }

  /** While it rests it draws nothing and asks for no frames. */
  rest(rests: boolean): void {
    const tick = (now: number) => {
      this.nextTick = requestAnimationFrame(tick);
      this.walking.tick(now);
      this.screen.tick(now);
    };
    if (this.nextTick !== undefined) cancelAnimationFrame(this.nextTick);
    this.nextTick = rests ? undefined : requestAnimationFrame(tick);
  }

  /** Leaves its venue, and gives back all that it held of the browser's. */
  close(): void {
    this.rest(true);
    this.closing.abort();
    this.element.remove();
  }

  receive(bytes: ArrayBuffer): void {
    const frame = (this.latest = readFrame(bytes));
    // An edit has made a flat world solid, or the reverse, and a canvas serves only one renderer.
    if (frame.page && (this.space ??= frame.page.space) !== frame.page.space) return location.reload();
    this.walking.enabled = frame.camera.operator === "visitor";
    if (frame.page) this.open(frame.page);
    this.screen.receive(frame);
    this.ticker.show(frame);
    this.actions.show(frame);
    this.heading.show(frame);
    this.settings.show(frame);
    this.plan.show(frame);
    this.inspector.show(frame);
    if (frame.panels) this.card.show(frame.panels.card);
    if (frame.status) this.toolbar.show(frame.status);
    if (frame.status) this.losses.show(frame.status);
    if (frame.status) this.mistakes.show(frame.status.mistakes);
    this.venue.hear(frame);
  }

  lose(reason: string): void {
    this.element.dataset.state = "disconnected";
    this.venue.notice.show("disconnected", "Disconnected. Trying again…", reason);
  }

  private open(page: Page): void {
    const { house, notice } = this.venue;
    this.title = page.title;
    paint(house, page.palette);
    house.classList.toggle("transparent", page.transparent);
    this.element.classList.toggle("wordless", page.wordless);
    const { heading, plan, inspector, settings, actions } = this;
    for (const part of [heading, plan, inspector, settings, actions]) part.open(page);
    this.help.open(page, this.walking.enabled);
    this.switches.open(page);
    this.walking.restart();
    this.element.dataset.state = "live";
    try {
      this.screen.open(page);
      notice.hide();
    } catch (error) {
      const advice = "The plan and the ticker still work. For the picture, the browser needs WebGL 2.";
      notice.show("broken", "The world cannot be drawn here.", `${advice} (${why(error)})`);
      this.plan.panel.toggle(true);
    }
  }

  private point(what: Pointer, at: Spot): void {
    const { renderer, canvas } = this.screen;
    if (!renderer) return;
    const being = what === "leave" ? null : renderer.pick(at);
    canvas.classList.toggle("over", being !== null);
    const acted = this.actions.point(what, { being, place: renderer.place(at) });
    if (what === "click" && !acted) this.send({ view: { select: being } });
  }

  /** Says whether the key did something. */
  private press(event: KeyboardEvent): boolean {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    if (key === "Escape") {
      if (!this.actions.cancel()) this.send({ view: "release" });
      return true;
    }
    const owned = key === " " ? "input, select, button, a, summary" : "input, select";
    if (target instanceof Element && target.closest(owned)) return false;
    const [bare, untouchable] = ["bare", "untouchable"].map((name) => this.venue.house.classList.contains(name));
    if (!untouchable && this.actions.press(key.toLowerCase())) return true;
    if (!bare && this.toolbar.press(key.toLowerCase())) return true;
    if (untouchable) return false;
    if (key.toLowerCase() === "n") {
      this.send({ view: { select_next: !event.shiftKey } });
      return true;
    }
    // Up and down scroll a panel that has the focus.
    if (target instanceof Element && target.closest(".inspector") && /^Arrow(Up|Down)$/.test(key)) return false;
    return this.walking.press(event) || (this.screen.camera !== undefined && pressCameraKey(event, this.screen.camera));
  }
}
