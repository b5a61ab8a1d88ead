/** The viewport: the canvas with its renderer, camera and frame playback. It redraws only when something has changed. */

import { CameraControl } from "./camera";
import type { Send } from "./host";
import type { Effects } from "./effects";
import type { DecodedFrame } from "./frame";
import { lerp, Playback } from "./playback";
import type { Page } from "./protocol";
import { RENDERERS, type RenderParams, type Renderer } from "./render/renderer";
import { WHOLE_CANVAS, type Area } from "./safe-area";
import { element, saveFile } from "./ui/dom";

/** A higher resolution is not worth a phone's battery. */
const MAX_PIXEL_RATIO = 2;
/** Milliseconds in which the picture goes most of the way to a new safe area. */
const AREA_EASING = 90;

export class Viewport {
  readonly canvas = element("canvas", { class: "screen", tabindex: "0", role: "img" });
  renderer?: Renderer;
  camera?: CameraControl;
  private readonly playback = new Playback();
  private readonly reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** What the canvas shows, or null if it must be drawn again. */
  private shown: RenderParams | null = null;
  private unacknowledged = 0;
  private lastTick = 0;
  /** The safe area, and the one that the picture has eased to so far. */
  private area = { wanted: WHOLE_CANVAS, shown: WHOLE_CANVAS };

  /** Frees everything when `signal` aborts. */
  constructor(
    private readonly send: Send,
    private readonly effects: () => Effects,
    signal: AbortSignal,
  ) {
    const resizeObserver = new ResizeObserver(() => this.resize());
    resizeObserver.observe(this.canvas);
    this.reducedMotion.addEventListener("change", () => this.resize(), { signal });
    this.canvas.addEventListener("webglcontextrestored", () => (this.shown = null));
    // A hidden tab gets no animation frames, but it still acknowledges a few of the host's, to keep up with the
    // events.
    const timer = setInterval(() => document.hidden && this.acknowledgeFrames(), 1000);
    signal.addEventListener("abort", () => {
      resizeObserver.disconnect();
      clearInterval(timer);
      this.renderer?.dispose?.();
      // A page may hold only so many WebGL contexts, and an unreferenced one lingers until it is garbage-collected.
      if (this.renderer) this.canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
    });
  }

  /** Sets up for a new world. Throws if the browser cannot render it. */
  open(page: Page): void {
    this.renderer ??= new RENDERERS[page.space](this.canvas);
    this.camera = new CameraControl(page);
    this.canvas.setAttribute("aria-label", `${page.title}. ${page.about}`);
    this.resize();
  }

  receive(frame: DecodedFrame): void {
    this.renderer?.receive(frame);
    this.playback.add(frame);
    this.unacknowledged++;
  }

  /** Downloads a screenshot as `name`.png. */
  save(name: string): void {
    if (this.shown) this.renderer?.draw(this.shown);
    this.canvas.toBlob((blob) => blob && saveFile(blob, `${name}.png`));
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    this.renderer?.resize(width, height, Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    if (this.shown) this.renderer?.draw(this.shown);
    this.describeScreen();
  }

  /** The height of the safe area, in CSS pixels. */
  get pictureHeight(): number {
    return this.canvas.clientHeight * this.area.shown[3];
  }

  private describeScreen(): void {
    const [left, top, width, height] = this.area.wanted;
    const aspect = (this.canvas.clientWidth * width) / (this.canvas.clientHeight * height);
    const reach = (start: number, size: number) => 1 + (2 * Math.max(start, 1 - start - size)) / size;
    if (aspect) this.send({ view: { screen: { aspect, overscan: Math.max(reach(left, width), reach(top, height)), calm: this.reducedMotion.matches } } });
  }

  private easeArea(wanted: Area, milliseconds: number): void {
    const isNew = wanted.some((share, at) => share !== this.area.wanted[at]);
    const isThere = this.reducedMotion.matches || !this.shown || wanted.every((share, at) => Math.abs(share - this.area.shown[at]) < 0.002);
    const eased = (at: number) => lerp(this.area.shown[at], wanted[at], 1 - Math.exp(-milliseconds / AREA_EASING));
    this.area = { wanted, shown: isThere ? wanted : [eased(0), eased(1), eased(2), eased(3)] };
    if (isNew) this.describeScreen();
  }

  /** Backpressure: the host sends more frames only once these are acknowledged, so a slow display gets fewer. */
  private acknowledgeFrames(): void {
    if (this.unacknowledged) this.send({ ready: this.unacknowledged });
    this.unacknowledged = 0;
  }

  /** Draws, if anything has moved. */
  tick(now: number, area: Area): void {
    this.acknowledgeFrames();
    const framePair = this.playback.advance((now - this.lastTick) / 1000);
    this.easeArea(area, now - this.lastTick);
    this.lastTick = now;
    const isBusy = String(Boolean(this.renderer?.isLoading));
    if (this.canvas.getAttribute("aria-busy") !== isBusy) this.canvas.setAttribute("aria-busy", isBusy);
    if (!framePair || !this.camera) return;
    const control = this.camera.update(framePair);
    if (control) this.send({ view: control });

    const { orbit, fieldOfView } = this.camera;
    const params = { framePair, orbit, fieldOfView, area: this.area.shown, reducedMotion: this.reducedMotion.matches, effects: this.effects() };
    // A canvas that is not laid out has no size to be drawn at.
    if (!this.canvas.clientWidth) return;
    if (this.shown && isSamePicture(this.shown, params) && !this.renderer?.needsRedraw) return;
    this.renderer?.draw(params);
    this.shown = params;
  }
}

function isSamePicture(one: RenderParams, other: RenderParams): boolean {
  return (
    one.effects === other.effects &&
    one.framePair.to === other.framePair.to &&
    one.framePair.alpha === other.framePair.alpha &&
    JSON.stringify([one.orbit, one.area]) === JSON.stringify([other.orbit, other.area])
  );
}
