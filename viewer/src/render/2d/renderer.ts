/** Draws a two-dimensional world: its canvas, the trails on that, and the sprites over those. */

import type { WebGLRenderTarget } from "three";
import { Backdrop } from "./background";
import { copiesOf, readBatches, type Batch, type Copy } from "./instances";
import { Easel } from "./context";
import { Enlarger } from "./upscaler";
import type { Box, Sheet } from "./sprite-texture";
import { Sprites } from "./sprites";
import { Trails } from "./trails";
import type { Received } from "../../frame";
import type { Spot } from "../../gestures";
import { blend } from "../../playback";
import type { Picture, Renderer } from "../renderer";

/** How many of the page's pixels a pointer may miss a body by. */
const NEAR_ENOUGH = 8;

/** What a copy covers: its pixel art, or else the square round its radius. */
function boxOf({ x, y, facesLeft }: Copy, { box, radius }: Sheet): Box {
  const [left, top, right, bottom] = box ?? [-radius, -radius, radius, radius];
  return [x + (facesLeft ? -right : left), y + top, x + (facesLeft ? -left : right), y + bottom];
}

export class FlatRenderer implements Renderer {
  private readonly easel: Easel;
  private readonly sprites: Sprites;
  private readonly trails: Trails;
  private readonly backdrop: Backdrop;
  private readonly enlarger: Enlarger;
  private pixelated = false;
  private readonly batches = new WeakMap<Received, Batch[]>();
  private shown: { batches: readonly Batch[]; share: number } = { batches: [], share: 1 };

  constructor(canvas: HTMLCanvasElement) {
    this.easel = new Easel(canvas);
    this.sprites = new Sprites(this.easel);
    this.trails = new Trails(this.easel, this.sprites);
    this.backdrop = new Backdrop(this.easel);
    this.enlarger = new Enlarger(this.easel);
  }

  get isMoving(): boolean {
    return this.sprites.hasNews;
  }

  receive(frame: Received): void {
    if (frame.page?.canvas) {
      this.easel.transparent.value = frame.page.transparent;
      this.sprites.clear();
      this.trails.open(frame.page.canvas.trails);
      this.backdrop.open(frame.page.canvas, frame.page.palette);
      this.pixelated = this.enlarger.open(frame.page.canvas, frame.page.palette);
    }
    for (const hash of frame.dropped) this.sprites.drop(hash);
    for (const [hash, section] of frame.meshes) this.sprites.add(hash, frame.sections[section]);
    const batches = readBatches(frame.sections[frame.bodies]);
    this.batches.set(frame, batches);
    this.trails.add(frame.time, batches);
  }

  draw({ moment: { from, to, share }, orbit: { target, distance }, calm }: Picture): void {
    this.easel.lens.set(target[0], target[1], distance / this.easel.screen.y);
    this.shown = { batches: this.batches.get(to) ?? [], share };
    const selected = to.selected === null ? null : this.best(({ id }) => (id === to.selected ? 0 : Infinity));
    const ring = selected && !this.pixelated ? [selected.copy.x, selected.copy.y, selected.sheet.radius] : [0, 0, 0];
    const paint = (target: WebGLRenderTarget | null) => {
      this.trails.expose(blend(from.time, to.time, share));
      this.backdrop.draw(this.trails.light, ring, target);
      this.sprites.drawBodies(this.shown.batches, share, calm, target);
    };
    if (this.pixelated) {
      this.enlarger.confine();
      this.enlarger.draw(paint, selected && boxOf(selected.copy, selected.sheet));
    } else {
      paint(null);
    }
  }

  resize(width: number, height: number, pixelRatio: number): void {
    this.easel.resize(width, height, pixelRatio);
  }

  pick(at: Spot): number | null {
    const [x, y] = this.place(at);
    const slack = NEAR_ENOUGH * this.easel.pagePixel;
    const miss = (copy: Copy, sheet: Sheet) => {
      const [left, top, right, bottom] = boxOf(copy, sheet);
      const outside = Math.max(left - x, x - right, top - y, y - bottom);
      const squared = ((left + right) / 2 - x) ** 2 + ((top + bottom) / 2 - y) ** 2;
      const near = sheet.box ? outside <= slack : squared <= (sheet.radius + slack) ** 2;
      return copy.id >= 0 && near ? squared : Infinity;
    };
    return this.best(miss)?.copy.id ?? null;
  }

  place([across, down]: Spot): [number, number, number] {
    const { lens, screen } = this.easel;
    return [lens.x + (across - 0.5) * screen.x * lens.z, lens.y + (down - 0.5) * screen.y * lens.z, 0];
  }

  /** The copy on screen with the least finite cost. */
  private best(cost: (copy: Copy, sheet: Sheet) => number): { copy: Copy; sheet: Sheet } | null {
    let [least, best] = [Infinity, null as { copy: Copy; sheet: Sheet } | null];
    for (const batch of this.shown.batches) {
      const sheet = this.sprites.sheet(batch);
      if (!sheet) continue;
      for (const copy of copiesOf(batch, this.shown.share)) {
        const own = cost(copy, sheet);
        if (own < least) [least, best] = [own, { copy, sheet }];
      }
    }
    return best;
  }
}
