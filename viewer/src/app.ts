/** The UI for one world: passes each frame to the viewport and the panels, and the user's input to the host. */

import { readFrame, type DecodedFrame } from "./frame";
import { pressCameraKey, watchPointers, type ScreenPoint } from "./gestures";
import { errorMessage, type Host, type HostListener, type Send } from "./host";
import { FocusOwner, isChord, keyByPlace, shortcutsOf } from "./keys";
import { safeArea, type Area } from "./safe-area";
import type { Page, Pointer } from "./protocol";
import { Viewport } from "./viewport";
import { Actions } from "./ui/actions";
import { Bubbles } from "./ui/bubbles";
import { CardPanel } from "./ui/card";
import { element } from "./ui/dom";
import { EffectSwitches } from "./ui/effects";
import { Heading } from "./ui/heading";
import { HelpPanel } from "./ui/help";
import { Inspector } from "./ui/inspector/inspector";
import { LossesPanel } from "./ui/losses";
import { MistakesPanel } from "./ui/mistakes";
import { applyPalette } from "./ui/palette";
import { MinimapPanel } from "./ui/minimap";
import { SettingsPanel } from "./ui/settings";
import { Ticker } from "./ui/ticker";
import { Toolbar } from "./ui/toolbar";
import { WarningsPanel } from "./ui/warnings";
import type { MountPoint } from "./mount-point";
import { MovementInput } from "./movement-input";

export class App implements HostListener {
  readonly element: HTMLElement;
  private readonly send: Send;
  private readonly viewport: Viewport;
  private readonly heading: Heading;
  private readonly ticker: Ticker;
  private readonly minimap: MinimapPanel;
  private readonly card: CardPanel;
  private readonly inspector: Inspector;
  private readonly bubbles = new Bubbles();
  private readonly losses = new LossesPanel();
  private readonly warnings = new WarningsPanel();
  private readonly help: HelpPanel;
  private readonly mistakes = new MistakesPanel("Not reloaded. The last good version runs on.");
  private readonly settings: SettingsPanel;
  private readonly switches: EffectSwitches;
  private readonly actions: Actions;
  private readonly toolbar: Toolbar;
  private readonly movement: MovementInput;
  private readonly lifetime = new AbortController();
  private readonly focus: FocusOwner;
  /** Whether the world is a picture with edges, all of which should be in sight. */
  private isFramed = false;
  private title = "";
  private space?: Page["space"];
  private latest?: DecodedFrame;
  /** The pending `requestAnimationFrame` id. Undefined while suspended. */
  private nextTick?: number;

  constructor(
    connect: (listener: HostListener) => Host,
    private readonly mountPoint: MountPoint,
  ) {
    const [host, { container, notice, isEmbedded, inGallery }, { signal }] = [connect(this), mountPoint, this.lifetime];
    const send = (this.send = host.send);
    const keyboard: GlobalEventHandlers = isEmbedded ? container : window;
    this.switches = new EffectSwitches(send, isEmbedded);
    this.viewport = new Viewport(send, () => this.switches.effects, signal);
    this.movement = new MovementInput(send, () => this.viewport.camera, keyboard, signal);
    this.heading = new Heading(send, inGallery);
    this.help = new HelpPanel(isEmbedded);
    this.inspector = new Inspector(send);
    this.ticker = new Ticker(send, (story) => this.inspector.trace(story));
    this.minimap = new MinimapPanel(send, !isEmbedded);
    this.actions = new Actions(host, notice);
    this.card = new CardPanel(send, this.actions.onCard);
    this.settings = new SettingsPanel(send, this.switches.element);
    const panels = {
      plan: this.minimap.panel,
      inspector: this.inspector.panel,
      settings: this.settings.panel,
      help: this.help.panel,
    };
    const save = () => this.viewport.save(`${this.title} ${Math.floor(this.latest?.time ?? 0)}s`);
    this.toolbar = new Toolbar(send, panels, save);

    const side = [this.warnings.panel, this.card.panel, ...Object.values(panels)].map((panel) => panel.element);
    this.element = element(isEmbedded ? "div" : "main", { class: "app", "data-state": "loading" }, [
      this.viewport.canvas,
      this.bubbles.element,
      this.heading.element,
      element("div", { class: "controls" }, [this.actions.element, this.toolbar.element]),
      element("div", { class: "side" }, side),
      this.ticker.element,
      this.movement.stick,
      this.losses.element,
      this.mistakes.element,
    ]);
    this.focus = new FocusOwner(this.element, keyboard, signal);
    watchPointers(this.viewport, this.onPointer.bind(this), () => this.actions.followsPointer, isEmbedded);
    document.addEventListener("visibilitychange", () => send({ hidden: document.hidden }), { signal });
    keyboard.addEventListener("keydown", (event) => this.onKeyDown(event) && event.preventDefault(), { signal });
    container.prepend(this.element);
    this.setSuspended(false);
  }

  /** While suspended, the app draws nothing and requests no frames. */
  setSuspended(suspended: boolean): void {
    const tick = (now: number) => {
      this.nextTick = requestAnimationFrame(tick);
      this.movement.tick(now);
      this.viewport.tick(now, this.safeArea());
      this.bubbles.place((bubble) => this.viewport.renderer?.anchor(bubble) ?? null);
    };
    if (this.nextTick !== undefined) cancelAnimationFrame(this.nextTick);
    this.nextTick = suspended ? undefined : requestAnimationFrame(tick);
  }

  /** Unmounts the app, and frees its listeners, timers and WebGL context. */
  close(): void {
    this.setSuspended(true);
    this.lifetime.abort();
    this.element.remove();
  }

  receive(bytes: ArrayBuffer): void {
    const frame = (this.latest = readFrame(bytes));
    // An edit has made a flat world solid, or the reverse, and a canvas serves only one renderer.
    if (frame.page && (this.space ??= frame.page.space) !== frame.page.space) return location.reload();
    this.movement.enabled = frame.camera.operator === "visitor";
    if (frame.page) this.open(frame.page);
    this.viewport.receive(frame);
    this.ticker.show(frame);
    this.bubbles.show(frame.bubbles);
    this.actions.show(frame);
    this.heading.show(frame);
    this.settings.show(frame);
    this.minimap.show(frame);
    this.inspector.show(frame);
    if (frame.panels) this.card.show(frame.panels.card);
    if (frame.status) this.toolbar.show(frame.status);
    if (frame.status) this.losses.show(frame.status);
    if (frame.status) this.warnings.show(frame.status.warnings);
    if (frame.status) this.mistakes.show(frame.status.mistakes);
    this.mountPoint.onFrame(frame);
  }

  onDisconnect(reason: string): void {
    this.element.dataset.state = "disconnected";
    this.mountPoint.notice.show("disconnected", "Disconnected. Trying again…", reason);
  }

  private open(page: Page): void {
    const { container, notice } = this.mountPoint;
    this.title = page.title;
    this.isFramed = page.canvas?.pixelated ?? false;
    if (document.hidden) this.send({ hidden: true });
    this.send({ view: { language: new URLSearchParams(location.search).get("lang") ?? navigator.language } });
    applyPalette(container, page.palette);
    container.classList.toggle("transparent", page.transparent);
    this.element.classList.toggle("wordless", page.wordless);
    const { heading, minimap, inspector, settings, actions } = this;
    for (const part of [heading, minimap, inspector, settings, actions]) part.open(page);
    this.help.open(page, this.movement.enabled);
    this.switches.open(page);
    this.movement.restart();
    this.element.dataset.state = "live";
    try {
      this.viewport.open(page);
      notice.hide();
    } catch (error) {
      const advice = "The plan and the ticker still work. For the picture, the browser needs WebGL 2.";
      notice.show("broken", "The world cannot be drawn here.", `${advice} (${errorMessage(error)})`);
      this.minimap.panel.toggle(true);
    }
    const followed = this.mountPoint.takeFollowed?.();
    if (followed !== undefined) this.send({ view: { select: followed } });
  }

  private onPointer(what: Pointer, at: ScreenPoint): void {
    const { renderer, canvas } = this.viewport;
    if (!renderer) return;
    const being = what === "leave" ? null : renderer.pick(at);
    canvas.classList.toggle("over", being !== null);
    const acted = this.actions.point(what, { being, place: renderer.place(at) });
    if (what === "click" && !acted) this.send({ view: { select: being } });
  }

  /** Returns whether the key was handled. */
  private onKeyDown(event: KeyboardEvent): boolean {
    if (isChord(event)) return false;
    if (event.key === "Escape") {
      if (!this.actions.cancel()) this.send({ view: "release" });
      return true;
    }
    if (this.focus.keeps(event)) return false;
    const [noControls, noInput] = ["no-controls", "no-input"].map((name) => this.mountPoint.container.classList.contains(name));
    // The keys that walk go by their place, and so does one of them that the world has taken.
    if (!noInput && this.movement.takes(event)) return this.actions.press(keyByPlace(event)) || this.movement.press(event);
    const press = (key: string) => (!noInput && this.actions.press(key)) || (!noControls && this.toolbar.press(key)) || (!noInput && this.pressViewKey(key, event));
    const isHandled = shortcutsOf(event).some(press);
    // Otherwise letting go of Space would still press the button that was last clicked.
    if (isHandled && event.key === " ") this.viewport.canvas.focus({ preventScroll: true });
    return isHandled;
  }

  private pressViewKey(key: string, { shiftKey }: KeyboardEvent): boolean {
    if (key === "n") this.send({ view: { select_next: !shiftKey } });
    return key === "n" || (this.viewport.camera !== undefined && pressCameraKey(key, shiftKey, this.viewport.camera));
  }

  /** Open panels always make way for the picture. So does all the rest, for a selection or a canvas with edges. */
  private safeArea(): Area {
    const find = (selector: string) => this.element.querySelectorAll(selector);
    const isSelected = this.card.panel.open;
    const bars = isSelected || this.isFramed;
    const boxes = [".side > .panel", ...(bars ? [".toolbar", ".actions .buttons"] : []), ...(isSelected ? [".actions .panel", ".stick"] : [])];
    const bands = [...(bars ? find(".ticker:not(.unfolded) section") : []), ...(isSelected ? find(".heading") : [])];
    const unfolded = isSelected ? find(".ticker.unfolded section") : [];
    return safeArea(this.viewport.canvas, [...find(boxes.join()), ...unfolded], bands);
  }
}
