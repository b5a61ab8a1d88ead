/** The picture of the world: a canvas that is redrawn at the display's rate while anything moves. */

import { CameraControl } from "./camera";
import type { Send } from "./host";
import type { Effects } from "./effects";
import type { Received } from "./frame";
import { Playback } from "./playback";
import type { Page } from "./protocol";
import { RENDERERS, type Picture, type Renderer } from "./render/renderer";
import { element, saveFile } from "./ui/dom";

/** Beyond this a sharper picture is not worth a phone's battery. */
const SHARPEST = 2;

export class Screen {
  readonly canvas = element("canvas", { class: "screen", tabindex: "0", role: "img" });
  renderer?: Renderer;
  camera?: CameraControl;
  private readonly playback = new Playback();
  private readonly calm = matchMedia("(prefers-reduced-motion: reduce)");
  /** What the canvas shows, or null if it must be drawn again. */
  private shown: Picture | null = null;
  private unanswered = 0;
  private lastTick = 0;

  /** It lets go of everything at `signal`. */
  constructor(
    private readonly send: Send,
    private readonly effects: () => Effects,
    signal: AbortSignal,
  ) {
    const resizes = new ResizeObserver(() => this.fit());
    resizes.observe(this.canvas);
    this.calm.addEventListener("change", () => this.fit(), { signal });
    this.canvas.addEventListener("webglcontextrestored", () => (this.shown = null));
    // A hidden tab is not drawn, but it still takes a few frames, to keep up with the events.
    const timer = setInterval(() => document.hidden && this.askForFrames(), 1000);
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      clearInterval(timer);
      this.renderer?.dispose?.();
      // A page may hold only so many contexts, and one that is merely dropped lingers.
      if (this.renderer) this.canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
    });
  }

  /** Begins a world. Throws if it cannot be drawn here. */
  open(page: Page): void {
    this.renderer ??= new RENDERERS[page.space](this.canvas);
    this.camera = new CameraControl(page);
    this.canvas.setAttribute("aria-label", `${page.title}. ${page.about}`);
    this.fit();
  }

  receive(frame: Received): void {
    this.renderer?.receive(frame);
    this.playback.add(frame);
    this.unanswered++;
  }

  /** Has the browser save what is on screen as `name`.png. */
  save(name: string): void {
    if (this.shown) this.renderer?.draw(this.shown);
    this.canvas.toBlob((blob) => blob && saveFile(blob, `${name}.png`));
  }

  private fit(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    this.renderer?.resize(width, height, Math.min(devicePixelRatio, SHARPEST));
    if (this.shown) this.renderer?.draw(this.shown);
    this.send({ view: { screen: { aspect: width / height, calm: this.calm.matches } } });
  }

  /** Asking only once the last ones are drawn is what makes a slow screen get fewer frames. */
  private askForFrames(): void {
    if (this.unanswered) this.send({ ready: this.unanswered });
    this.unanswered = 0;
  }

  /** Draws, if anything has moved. */
  tick(now: number): void {
    this.askForFrames();
    const moment = this.playback.advance((now - this.lastTick) / 1000);
    this.lastTick = now;
    if (!moment || !this.camera) return;
    const control = this.camera.update(moment);
    if (control) this.send({ view: control });

    const { orbit, fieldOfView } = this.camera;
    const picture = { moment, orbit, fieldOfView, calm: this.calm.matches, effects: this.effects() };
    // A canvas that is not laid out has no size to be drawn at.
    if (!this.canvas.clientWidth) return;
    if (this.shown && alike(this.shown, picture) && !this.renderer?.isMoving) return;
    this.renderer?.draw(picture);
    this.shown = picture;
  }
}

function alike(one: Picture, other: Picture): boolean {
  return (
    one.effects === other.effects &&
    one.moment.to === other.moment.to &&
    one.moment.share === other.moment.share &&
    JSON.stringify(one.orbit) === JSON.stringify(other.orbit)
  );
}
