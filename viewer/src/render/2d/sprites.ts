/** Caches the sprites, and draws all instances of each in one call, as bodies or as trail segments. */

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
import { INSTANCE_WORDS, type Batch } from "./instances";
import { makeQuad, type RenderContext } from "./context";
import instanceGlsl from "./shaders/instance.glsl?raw";
import flipbookFragment from "./shaders/flipbook.frag?raw";
import flipbookVertex from "./shaders/flipbook.vert?raw";
import spriteFragment from "./shaders/sprite.frag?raw";
import spriteVertex from "./shaders/sprite.vert?raw";
import strokeFragment from "./shaders/stroke.frag?raw";
import strokeVertex from "./shaders/stroke.vert?raw";
import { isSvg, rasterise, readSpriteTexture, type SpriteTexture } from "./sprite-texture";

class SpriteMesh {
  readonly still = { value: false };
  readonly body: RawShaderMaterial;
  readonly stroke: RawShaderMaterial;
  readonly mesh = new Mesh(new InstancedBufferGeometry());
  private buffer = new InstancedInterleavedBuffer(new Uint32Array(), INSTANCE_WORDS);
  private loaded?: Batch;

  constructor(
    context: RenderContext,
    readonly texture: SpriteTexture,
    alphas: Vector2,
  ) {
    const uniforms = {
      ...texture.uniforms,
      alphas: { value: alphas },
      picture: { value: texture.picture },
      radius: { value: texture.radius },
      still: this.still,
    };
    const [vertex, fragment] = texture.box ? [flipbookVertex, flipbookFragment] : [spriteVertex, spriteFragment];
    this.body = context.material(instanceGlsl + vertex, fragment, uniforms);
    this.stroke = context.material(instanceGlsl + strokeVertex, strokeFragment, uniforms);
    this.mesh.frustumCulled = false;
  }

  load(batch: Batch): void {
    if (batch === this.loaded) return;
    if (batch.count > this.buffer.count) {
      this.buffer = new InstancedInterleavedBuffer(new Uint32Array(2 * batch.words.length), INSTANCE_WORDS);
      this.buffer.setUsage(DynamicDrawUsage);
      this.mesh.geometry.dispose();
      this.mesh.geometry = makeQuad(new InstancedBufferGeometry());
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
    for (const part of [this.mesh.geometry, this.texture.picture, this.body, this.stroke]) part.dispose();
  }
}

export class Sprites {
  private readonly sprites = new Map<string, SpriteMesh>();
  /** The start and the end of the interval being drawn, as interpolation factors between two frames. */
  private readonly alphas = new Vector2();
  /** The hashes of the SVG sprites that are still being rasterised. */
  private readonly rasterising = new Set<string>();
  /** Whether an SVG has finished rasterising since the bodies were last drawn. */
  hasNewTextures = false;
  private reducedMotion = false;

  constructor(private readonly context: RenderContext) {}

  /** A body that has no sprite arrives as empty bytes, and is not drawn. */
  add(hash: string, bytes: Uint8Array): void {
    if (isSvg(bytes)) {
      this.rasterising.add(hash);
      rasterise(bytes).then(
        (pixels) => {
          if (this.rasterising.delete(hash)) this.add(hash, pixels);
          this.hasNewTextures = true;
        },
        (error: unknown) => console.error("An SVG body cannot be drawn:", error),
      );
    } else if (bytes.length) {
      this.sprites.set(hash, new SpriteMesh(this.context, readSpriteTexture(bytes), this.alphas));
    }
  }

  drop(hash: string): void {
    this.sprites.get(hash)?.dispose();
    this.sprites.delete(hash);
    this.rasterising.delete(hash);
  }

  clear(): void {
    for (const hash of [...this.sprites.keys(), ...this.rasterising]) this.drop(hash);
  }

  texture({ sprite }: Batch): SpriteTexture | undefined {
    return this.sprites.get(sprite)?.texture;
  }

  /** With `reducedMotion`, scenery is not animated. */
  drawBodies(batches: readonly Batch[], alpha: number, reducedMotion: boolean, target: WebGLRenderTarget | null): void {
    this.alphas.set(alpha, alpha);
    [this.reducedMotion, this.hasNewTextures] = [reducedMotion, false];
    this.draw(batches, "body", target);
  }

  drawStrokes(batches: readonly Batch[], from: number, to: number, target: WebGLRenderTarget): void {
    this.alphas.set(from, to);
    this.draw(batches, "stroke", target);
  }

  private draw(batches: readonly Batch[], as: "body" | "stroke", target: WebGLRenderTarget | null): void {
    for (const batch of batches) {
      const sprite = this.sprites.get(batch.sprite);
      if (!sprite) continue;
      sprite.load(batch);
      sprite.still.value = this.reducedMotion && batch.isScenery;
      sprite.mesh.material = sprite[as];
      this.context.draw(sprite.mesh, target);
    }
  }
}
