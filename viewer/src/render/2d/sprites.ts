/** Keeps the sprites, and draws all the copies of each in one call: as bodies, or as strokes of trail. */

import {
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  Vector2,
  type RawShaderMaterial,
  type WebGLRenderTarget,
} from "three";
import { WORDS, type Batch } from "./instances";
import { square, type Easel } from "./context";
import copy from "./shaders/instance.glsl?raw";
import flipbookFragment from "./shaders/flipbook.frag?raw";
import flipbookVertex from "./shaders/flipbook.vert?raw";
import spriteFragment from "./shaders/sprite.frag?raw";
import spriteVertex from "./shaders/sprite.vert?raw";
import strokeFragment from "./shaders/stroke.frag?raw";
import strokeVertex from "./shaders/stroke.vert?raw";
import { isDrawing, rasterise, readSheet, type Sheet } from "./sprite-texture";

class Sprite {
  readonly still = { value: false };
  readonly body: RawShaderMaterial;
  readonly stroke: RawShaderMaterial;
  readonly mesh = new Mesh(new InstancedBufferGeometry());
  private buffer = new InstancedInterleavedBuffer(new Uint32Array(), WORDS);
  private loaded?: Batch;

  constructor(
    easel: Easel,
    readonly sheet: Sheet,
    shares: Vector2,
  ) {
    const uniforms = {
      ...sheet.uniforms,
      shares: { value: shares },
      picture: { value: sheet.picture },
      radius: { value: sheet.radius },
      still: this.still,
    };
    const [vertex, fragment] = sheet.box ? [flipbookVertex, flipbookFragment] : [spriteVertex, spriteFragment];
    this.body = easel.material(copy + vertex, fragment, uniforms);
    this.stroke = easel.material(copy + strokeVertex, strokeFragment, uniforms);
    this.mesh.frustumCulled = false;
  }

  load(batch: Batch): void {
    if (batch === this.loaded) return;
    if (batch.count > this.buffer.count) {
      this.buffer = new InstancedInterleavedBuffer(new Uint32Array(2 * batch.words.length), WORDS);
      this.buffer.setUsage(DynamicDrawUsage);
      this.mesh.geometry.dispose();
      this.mesh.geometry = square(new InstancedBufferGeometry());
      this.mesh.geometry.setAttribute("path", new InterleavedBufferAttribute(this.buffer, 4, 2));
      this.mesh.geometry.setAttribute("style", new InterleavedBufferAttribute(this.buffer, 2, 6));
    }
    this.buffer.set(batch.words, 0);
    this.buffer.addUpdateRange(0, batch.words.length);
    this.buffer.needsUpdate = true;
    this.mesh.geometry.instanceCount = batch.count;
    this.loaded = batch;
  }

  dispose(): void {
    for (const part of [this.mesh.geometry, this.sheet.picture, this.body, this.stroke]) part.dispose();
  }
}

export class Sprites {
  private readonly sprites = new Map<string, Sprite>();
  /** The stretch of the way between two frames that is being drawn. */
  private readonly shares = new Vector2();
  /** The drawings that the browser has yet to give pixels. */
  private readonly awaited = new Set<string>();
  /** Whether one has got them since the bodies were last drawn. */
  hasNews = false;
  private calm = false;

  constructor(private readonly easel: Easel) {}

  /** A body that has no sprite comes as no bytes, and is not drawn. */
  add(hash: string, bytes: Uint8Array): void {
    if (isDrawing(bytes)) {
      this.awaited.add(hash);
      rasterise(bytes).then(
        (pixels) => {
          if (this.awaited.delete(hash)) this.add(hash, pixels);
          this.hasNews = true;
        },
        (error: unknown) => console.error("An SVG body cannot be drawn:", error),
      );
    } else if (bytes.length) {
      this.sprites.set(hash, new Sprite(this.easel, readSheet(bytes), this.shares));
    }
  }

  drop(hash: string): void {
    this.sprites.get(hash)?.dispose();
    this.sprites.delete(hash);
    this.awaited.delete(hash);
  }

  clear(): void {
    for (const hash of [...this.sprites.keys(), ...this.awaited]) this.drop(hash);
  }

  sheet({ sprite }: Batch): Sheet | undefined {
    return this.sprites.get(sprite)?.sheet;
  }

  /** When `calm`, scenery does not sway. */
  drawBodies(batches: readonly Batch[], share: number, calm: boolean, target: WebGLRenderTarget | null): void {
    this.shares.set(share, share);
    [this.calm, this.hasNews] = [calm, false];
    this.draw(batches, "body", target);
  }

  drawStrokes(batches: readonly Batch[], from: number, to: number, target: WebGLRenderTarget): void {
    this.shares.set(from, to);
    this.draw(batches, "stroke", target);
  }

  private draw(batches: readonly Batch[], as: "body" | "stroke", target: WebGLRenderTarget | null): void {
    for (const batch of batches) {
      const sprite = this.sprites.get(batch.sprite);
      if (!sprite) continue;
      sprite.load(batch);
      sprite.still.value = this.calm && batch.isScenery;
      sprite.mesh.material = sprite[as];
      this.easel.draw(sprite.mesh, target);
    }
  }
}
