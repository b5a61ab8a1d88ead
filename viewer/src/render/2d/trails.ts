/** Motion trails: an accumulation buffer that bodies draw their paths into, and that fades in simulation time. */

import { HalfFloatType, Vector3, WebGLRenderTarget, type Mesh, type Texture } from "three";
import type { Batch } from "./instances";
import type { RenderContext } from "./context";
import fadeFragment from "./shaders/fade.frag?raw";
import type { Sprites } from "./sprites";

/** The movement from one frame to the next. */
interface Segment {
  readonly start: number;
  readonly end: number;
  readonly batches: readonly Batch[];
}

/** Seconds. Frames that are further apart leave no trail, since a straight line would not be the real path. */
const MAX_SEGMENT = 1;
/** A smaller step of the fade would be lost to half-float rounding. */
const MIN_FADE = 1 / 400;

export class Trails {
  private targets = [0, 1].map(() => new WebGLRenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false }));
  private readonly uniforms = {
    source: { value: this.texture },
    previousView: { value: new Vector3() },
    fade: { value: 0 },
  };
  private readonly fadePass: Mesh;
  /** How many seconds a trail lasts. */
  private lifetime = 0;
  private segments: Segment[] = [];
  /** In simulation time: the newest frame, the end of the drawn strokes, and the last fade. */
  private receivedUntil = -Infinity;
  private drawnUntil = -Infinity;
  private fadedUntil = -Infinity;

  constructor(
    private readonly context: RenderContext,
    private readonly sprites: Sprites,
  ) {
    this.fadePass = context.fullscreenPass(fadeFragment, this.uniforms);
  }

  get texture(): Texture {
    return this.targets[0].texture;
  }

  /** Clears the trails for a new world. */
  open(lifetime: number): void {
    this.lifetime = lifetime;
    this.segments = [];
    this.receivedUntil = this.drawnUntil = this.fadedUntil = -Infinity;
  }

  add(end: number, batches: readonly Batch[]): void {
    const start = this.receivedUntil;
    if (end > start && end - start <= MAX_SEGMENT) this.segments.push({ start, end, batches });
    this.segments = this.segments.filter((segment) => end - segment.end < this.lifetime);
    this.receivedUntil = end;
  }

  /** Draws and fades the trails up to `time`, and reprojects them to the current view. */
  update(time: number): void {
    const { screen } = this.context;
    for (const target of this.targets) target.setSize(screen.x, screen.y);
    for (const { start, end, batches } of this.segments) {
      const [from, to] = [Math.max(start, this.drawnUntil), Math.min(end, time)];
      if (to <= from) continue;
      this.fadeUntil(to);
      const alpha = (at: number) => (at - start) / (end - start);
      this.sprites.drawStrokes(batches, alpha(from), alpha(to), this.targets[0]);
    }
    this.fadeUntil(time);
    this.drawnUntil = Math.max(this.drawnUntil, time);
    this.segments = this.segments.filter((segment) => segment.end > time);
  }

  private fadeUntil(time: number): void {
    const { source, previousView, fade } = this.uniforms;
    fade.value = Math.min(Math.max(time - this.fadedUntil, 0) / this.lifetime || 0, 1);
    if (fade.value < MIN_FADE && previousView.value.equals(this.context.view)) return;
    source.value = this.texture;
    this.targets.reverse();
    this.context.draw(this.fadePass, this.targets[0]);
    previousView.value.copy(this.context.view);
    this.fadedUntil = Math.max(this.fadedUntil, time);
  }
}
