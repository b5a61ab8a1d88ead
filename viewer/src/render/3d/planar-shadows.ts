/**
 * Soft planar shadows, for a world with no fixed sun. Bodies are projected onto the ground and rendered from the
 * camera at low resolution. That image is blurred, and the ground samples it in screen space. So shadows keep their
 * shape at any zoom, and have no range limit as a shadow map does.
 */

import {
  type PerspectiveCamera,
  type Scene,
  type Texture,
  Vector2,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { LAYER, type Materials } from "./materials";
import blur from "./shaders/blur.frag?raw";

/** The longer side of the shadow image, in pixels. */
const SIZE = 480;
/** The width of a shadow's soft edge on the ground, in metres. */
const SOFTNESS = 0.04;

export class PlanarShadows {
  private readonly sharp = new WebGLRenderTarget(1, 1, { samples: 4 });
  private readonly halfBlurred = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  private readonly blurred = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  private readonly uniforms = {
    source: { value: null as Texture | null },
    stride: { value: new Vector2() },
  };
  private readonly quad;

  constructor(materials: Materials) {
    this.quad = materials.fullscreenQuad(blur, this.uniforms);
    materials.shared.shadows.value = this.blurred.texture;
  }

  resize(aspect: number): void {
    const [width, height] = [Math.min(aspect, 1), Math.min(1 / aspect, 1)];
    for (const target of [this.sharp, this.halfBlurred, this.blurred]) {
      target.setSize(Math.ceil(SIZE * width), Math.ceil(SIZE * height));
    }
  }

  /** `focus` is the distance from the camera at which the blur is exactly `SOFTNESS` wide. */
  draw(renderer: WebGLRenderer, scene: Scene, camera: PerspectiveCamera, focus: number): void {
    camera.layers.set(LAYER.shadow);
    renderer.setRenderTarget(this.sharp);
    renderer.render(scene, camera);
    camera.layers.set(LAYER.surface);

    const { width, height } = this.sharp;
    const pixels = (SOFTNESS * height * camera.projectionMatrix.elements[5]) / (2 * focus);
    const foreshortening = Math.max(-camera.getWorldDirection(new Vector3()).y, 0.5);
    const passes = [
      [this.sharp, this.halfBlurred, Math.min(pixels, 2) / width, 0],
      [this.halfBlurred, this.blurred, 0, Math.min(pixels * foreshortening, 2) / height],
    ] as const;
    for (const [from, to, across, down] of passes) {
      this.uniforms.source.value = from.texture;
      this.uniforms.stride.value.set(across, down);
      renderer.setRenderTarget(to);
      renderer.render(this.quad, camera);
    }
    renderer.setRenderTarget(null);
  }
}
