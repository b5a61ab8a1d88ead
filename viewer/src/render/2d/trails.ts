/** A long exposure: light gathers where bodies have been, and fades to nothing in the world's time. */

import { HalfFloatType, Vector3, WebGLRenderTarget, type Mesh, type Texture } from "three";
import type { Batch } from "./instances";
import type { Easel } from "./context";
import fadeFragment from "./shaders/fade.frag?raw";
import type { Sprites } from "./sprites";

/** The way from one frame to the next. */
interface Leg {
  readonly start: number;
  readonly end: number;
  readonly batches: readonly Batch[];
}

/** Seconds. Across a longer gap between frames, a straight line is not where anyone went. */
const LONGEST_LEG = 1;
/** A smaller share of the fade would be lost in the rounding of half floats. */
const LEAST_FADE = 1 / 400;

export class Trails {
  private films = [0, 1].map(() => new WebGLRenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false }));
  private readonly uniforms = {
    film: { value: this.light },
    earlier: { value: new Vector3() },
    fade: { value: 0 },
  };
  private readonly fader: Mesh;
  /** How long a trail lasts. */
  private seconds = 0;
  private legs: Leg[] = [];
  /** The world's time at the newest frame, up to which strokes are drawn, and at the last fade. */
  private received = -Infinity;
  private exposed = -Infinity;
  private faded = -Infinity;

  constructor(
    private readonly easel: Easel,
    private readonly sprites: Sprites,
  ) {
    this.fader = easel.wash(fadeFragment, this.uniforms);
  }

  get light(): Texture {
    return this.films[0].texture;
  }

  /** Begins a world, with nothing exposed. */
  open(seconds: number): void {
    this.seconds = seconds;
    this.legs = [];
    this.received = this.exposed = this.faded = -Infinity;
  }

  add(end: number, batches: readonly Batch[]): void {
    const start = this.received;
    if (end > start && end - start <= LONGEST_LEG) this.legs.push({ start, end, batches });
    this.legs = this.legs.filter((leg) => end - leg.end < this.seconds);
    this.received = end;
  }

  /** Brings the light up to this time, and to the easel's lens. */
  expose(time: number): void {
    const { screen } = this.easel;
    for (const film of this.films) film.setSize(screen.x, screen.y);
    for (const { start, end, batches } of this.legs) {
      const [from, to] = [Math.max(start, this.exposed), Math.min(end, time)];
      if (to <= from) continue;
      this.fadeUntil(to);
      const share = (moment: number) => (moment - start) / (end - start);
      this.sprites.drawStrokes(batches, share(from), share(to), this.films[0]);
    }
    this.fadeUntil(time);
    this.exposed = Math.max(this.exposed, time);
    this.legs = this.legs.filter((leg) => leg.end > time);
  }

  private fadeUntil(time: number): void {
    const { film, earlier, fade } = this.uniforms;
    fade.value = Math.min(Math.max(time - this.faded, 0) / this.seconds || 0, 1);
    if (fade.value < LEAST_FADE && earlier.value.equals(this.easel.lens)) return;
    film.value = this.light;
    this.films.reverse();
    this.easel.draw(this.fader, this.films[0]);
    earlier.value.copy(this.easel.lens);
    this.faded = Math.max(this.faded, time);
  }
}
