/** The 2D renderer: draws a flat world's background, trails and sprites. */

import type { WebGLRenderTarget } from "three";
import { Background } from "./background";
import { instancesOf, readBatches, type Batch, type Instance } from "./instances";
import { RenderContext } from "./context";
import { Upscaler } from "./upscaler";
import type { Rect, SpriteTexture } from "./sprite-texture";
import { Sprites } from "./sprites";
import { Trails } from "./trails";
import type { DecodedFrame } from "../../frame";
import type { ScreenPoint } from "../../gestures";
import { lerp } from "../../playback";
import type { Bubble } from "../../protocol";
import type { RenderParams, Renderer } from "../renderer";

/** How many CSS pixels a pointer may miss a body by. */
const PICK_TOLERANCE = 8;

/** An instance's bounds in the world: those of its pixel art, or else the square around its radius. */
function boundsOf({ x, y, facesLeft }: Instance, { box, radius }: SpriteTexture): Rect {
  const [left, top, right, bottom] = box ?? [-radius, -radius, radius, radius];
  return [x + (facesLeft ? -right : left), y + top, x + (facesLeft ? -left : right), y + bottom];
}

export class Renderer2D implements Renderer {
  private readonly context: RenderContext;
  private readonly sprites: Sprites;
  private readonly trails: Trails;
  private readonly background: Background;
  private readonly upscaler: Upscaler;
  private pixelated = false;
  private readonly batches = new WeakMap<DecodedFrame, Batch[]>();
  private shown: { batches: readonly Batch[]; alpha: number } = { batches: [], alpha: 1 };

  constructor(canvas: HTMLCanvasElement) {
    this.context = new RenderContext(canvas);
    this.sprites = new Sprites(this.context);
    this.trails = new Trails(this.context, this.sprites);
    this.background = new Background(this.context);
    this.upscaler = new Upscaler(this.context);
  }

  get needsRedraw(): boolean {
    return this.sprites.hasNewTextures;
  }

  receive(frame: DecodedFrame): void {
    if (frame.page?.canvas) {
      this.context.transparent.value = frame.page.transparent;
      this.sprites.clear();
      this.trails.open(frame.page.canvas.trails);
      this.background.open(frame.page.canvas, frame.page.palette);
      this.pixelated = this.upscaler.open(frame.page.canvas, frame.page.palette);
    }
    for (const hash of frame.dropped) this.sprites.drop(hash);
    for (const [hash, section] of frame.meshes) this.sprites.add(hash, frame.sections[section]);
    const batches = readBatches(frame.sections[frame.bodies]);
    this.batches.set(frame, batches);
    this.trails.add(frame.time, batches);
  }

  draw({ framePair: { from, to, alpha }, orbit: { target, distance }, area, reducedMotion }: RenderParams): void {
    const { view, screen } = this.context;
    const [left, top, width, height] = area;
    view.set(target[0], target[1], distance / (height * screen.y));
    if (this.pixelated) this.upscaler.clampView(width * screen.x, height * screen.y);
    view.x -= (left + width / 2 - 0.5) * screen.x * view.z;
    view.y -= (top + height / 2 - 0.5) * screen.y * view.z;
    this.shown = { batches: this.batches.get(to) ?? [], alpha };
    const selected = to.selected === null ? null : this.cheapest(({ id }) => (id === to.selected ? 0 : Infinity));
    const ring = selected && !this.pixelated ? [selected.instance.x, selected.instance.y, selected.texture.radius] : [0, 0, 0];
    const render = (target: WebGLRenderTarget | null) => {
      this.trails.update(lerp(from.time, to.time, alpha));
      this.background.draw(this.trails.texture, ring, target);
      this.sprites.drawBodies(this.shown.batches, alpha, reducedMotion, target);
    };
    if (this.pixelated) {
      this.upscaler.draw(render, selected && boundsOf(selected.instance, selected.texture));
    } else {
      render(null);
    }
  }

  resize(width: number, height: number, pixelRatio: number): void {
    this.context.resize(width, height, pixelRatio);
  }

  pick(at: ScreenPoint): number | null {
    const [x, y] = this.place(at);
    const tolerance = PICK_TOLERANCE * this.context.cssPixel;
    const pickCost = (instance: Instance, texture: SpriteTexture) => {
      const [left, top, right, bottom] = boundsOf(instance, texture);
      const outside = Math.max(left - x, x - right, top - y, y - bottom);
      const squared = ((left + right) / 2 - x) ** 2 + ((top + bottom) / 2 - y) ** 2;
      const near = texture.box ? outside <= tolerance : squared <= (texture.radius + tolerance) ** 2;
      return instance.id >= 0 && near ? squared : Infinity;
    };
    return this.cheapest(pickCost)?.instance.id ?? null;
  }

  anchor({ at: [x, y] }: Bubble): ScreenPoint {
    const [[left, top], [right, bottom]] = [this.place([0, 0]), this.place([1, 1])];
    return [(x - left) / (right - left), (y - top) / (bottom - top)];
  }

  place([across, down]: ScreenPoint): [number, number, number] {
    const { view, screen } = this.context;
    return [view.x + (across - 0.5) * screen.x * view.z, view.y + (down - 0.5) * screen.y * view.z, 0];
  }

  /** The instance on screen with the lowest finite cost. */
  private cheapest(cost: (instance: Instance, texture: SpriteTexture) => number): { instance: Instance; texture: SpriteTexture } | null {
    let [lowest, cheapest] = [Infinity, null as { instance: Instance; texture: SpriteTexture } | null];
    for (const batch of this.shown.batches) {
      const texture = this.sprites.texture(batch);
      if (!texture) continue;
      for (const instance of instancesOf(batch, this.shown.alpha)) {
        const candidate = cost(instance, texture);
        if (candidate < lowest) [lowest, cheapest] = [candidate, { instance, texture }];
      }
    }
    return cheapest;
  }
}
