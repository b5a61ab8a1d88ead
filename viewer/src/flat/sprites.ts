/** Keeps the sprites, and draws all the copies of each in one call: as bodies, or as strokes of trail. */

import {
  DataTexture,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  Vector2,
  type RawShaderMaterial,
  type WebGLRenderTarget,
} from "three";
import { WORDS, type Batch } from "./copies";
import { square, type Easel } from "./easel";
import copy from "./shaders/copy.glsl?raw";
import spriteFragment from "./shaders/sprite.frag?raw";
import spriteVertex from "./shaders/sprite.vert?raw";
import strokeFragment from "./shaders/stroke.frag?raw";
import strokeVertex from "./shaders/stroke.vert?raw";

class Sprite {
  readonly radius: number;
  readonly body: RawShaderMaterial;
  readonly stroke: RawShaderMaterial;
  readonly mesh = new Mesh(new InstancedBufferGeometry());
  private readonly picture: DataTexture;
  private buffer = new InstancedInterleavedBuffer(new Uint32Array(), WORDS);
  private loaded?: Batch;

  /** Takes the bytes of core's `Sprite::to_bytes`. */
  constructor(easel: Easel, bytes: Uint8Array, shares: Vector2) {
    const head = new DataView(bytes.buffer, bytes.byteOffset);
    const [columns, width] = [head.getUint32(0, true), head.getFloat32(4, true)];
    const rows = (bytes.length - 12) / 4 / columns;
    this.radius = head.getFloat32(8, true);
    this.picture = new DataTexture(bytes.slice(12), columns, rows);
    this.picture.magFilter = LinearFilter;
    this.picture.minFilter = LinearMipmapLinearFilter;
    this.picture.generateMipmaps = this.picture.needsUpdate = true;
    const uniforms = {
      shares: { value: shares },
      picture: { value: this.picture },
      reach: { value: new Vector2(width / 2, (width * rows) / columns / 2) },
      radius: { value: this.radius },
    };
    this.body = easel.material(copy + spriteVertex, spriteFragment, uniforms);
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
    for (const part of [this.mesh.geometry, this.picture, this.body, this.stroke]) part.dispose();
  }
}

export class Sprites {
  private readonly sprites = new Map<string, Sprite>();
  /** The stretch of the way between two frames that is being drawn. */
  private readonly shares = new Vector2();

  constructor(private readonly easel: Easel) {}

  /** A body that has no sprite comes as no bytes, and is not drawn. */
  add(hash: string, bytes: Uint8Array): void {
    if (bytes.length) this.sprites.set(hash, new Sprite(this.easel, bytes, this.shares));
  }

  drop(hash: string): void {
    this.sprites.get(hash)?.dispose();
    this.sprites.delete(hash);
  }

  clear(): void {
    for (const hash of this.sprites.keys()) this.drop(hash);
  }

  radius({ sprite }: Batch): number {
    return this.sprites.get(sprite)?.radius ?? 0;
  }

  drawBodies(batches: readonly Batch[], share: number): void {
    this.shares.set(share, share);
    this.draw(batches, "body", null);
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
      sprite.mesh.material = sprite[as];
      this.easel.draw(sprite.mesh, target);
    }
  }
}
