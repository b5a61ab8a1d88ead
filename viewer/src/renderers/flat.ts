/** Draws a two-dimensional world: its canvas, the trails on that, and the sprites over those. */

import { Backdrop } from "../flat/backdrop";
import { copiesOf, readBatches, type Batch, type Copy } from "../flat/copies";
import { Easel } from "../flat/easel";
import { Sprites } from "../flat/sprites";
import { Trails } from "../flat/trails";
import type { Received } from "../frame";
import type { Spot } from "../gestures";
import { blend } from "../playback";
import type { Picture, Renderer } from "./renderer";

/** How many of the page's pixels a pointer may miss a body by. */
const NEAR_ENOUGH = 8;

export class FlatRenderer implements Renderer {
  private readonly easel: Easel;
  private readonly sprites: Sprites;
  private readonly trails: Trails;
  private readonly backdrop: Backdrop;
  private readonly batches = new WeakMap<Received, Batch[]>();
  private shown: { batches: readonly Batch[]; share: number } = { batches: [], share: 1 };

  constructor(canvas: HTMLCanvasElement) {
    this.easel = new Easel(canvas);
    this.sprites = new Sprites(this.easel);
    this.trails = new Trails(this.easel, this.sprites);
    this.backdrop = new Backdrop(this.easel);
  }

  receive(frame: Received): void {
    if (frame.page?.canvas) {
      this.sprites.clear();
      this.trails.open(frame.page.canvas.trails);
      this.backdrop.open(frame.page.canvas, frame.page.palette);
    }
    for (const hash of frame.dropped) this.sprites.drop(hash);
    for (const [hash, section] of frame.meshes) this.sprites.add(hash, frame.sections[section]);
    const batches = readBatches(frame.sections[frame.bodies]);
    this.batches.set(frame, batches);
    this.trails.add(frame.time, batches);
  }

  draw({ moment: { from, to, share }, orbit: { target, distance } }: Picture): void {
    this.easel.lens.set(target[0], target[1], distance / this.easel.screen.y);
    this.shown = { batches: this.batches.get(to) ?? [], share };
    this.trails.expose(blend(from.time, to.time, share));
    const selected = to.selected === null ? null : this.best(({ id }) => (id === to.selected ? 0 : Infinity));
    this.backdrop.draw(this.trails.light, selected ? [selected.x, selected.y, selected.radius] : [0, 0, 0]);
    this.sprites.drawBodies(this.shown.batches, share);
  }

  resize(width: number, height: number, pixelRatio: number): void {
    this.easel.resize(width, height, pixelRatio);
  }

  pick(at: Spot): number | null {
    const [x, y] = this.place(at);
    const slack = NEAR_ENOUGH * this.easel.pagePixel;
    const miss = (copy: Copy, radius: number) => {
      const squared = (copy.x - x) ** 2 + (copy.y - y) ** 2;
      return copy.id >= 0 && squared <= (radius + slack) ** 2 ? squared : Infinity;
    };
    return this.best(miss)?.id ?? null;
  }

  place([across, down]: Spot): [number, number, number] {
    const { lens, screen } = this.easel;
    return [lens.x + (across - 0.5) * screen.x * lens.z, lens.y + (down - 0.5) * screen.y * lens.z, 0];
  }

  /** The copy on screen with the least finite cost. */
  private best(cost: (copy: Copy, radius: number) => number): (Copy & { radius: number }) | null {
    let [least, best] = [Infinity, null as (Copy & { radius: number }) | null];
    for (const batch of this.shown.batches) {
      const radius = this.sprites.radius(batch);
      for (const copy of copiesOf(batch, this.shown.share)) {
        const own = cost(copy, radius);
        if (own < least) [least, best] = [own, { ...copy, radius }];
      }
    }
    return best;
  }
}
