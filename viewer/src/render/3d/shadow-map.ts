/** Renders the shadow map of a sun that is fixed in the world. */

import {
  Box3,
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  MathUtils,
  Matrix4,
  OrthographicCamera,
  RedFormat,
  type Scene,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";

/** Shadows reach this many metres each way from the camera's target, or to the end of the ground. */
const RANGE = 60;
/** The shadow volume snaps to steps of this many metres, so that shadow edges do not shimmer. */
const SNAP = 20;
/** Nothing casts a shadow from more than this many metres above the ground. */
const MAX_CASTER_HEIGHT = 12;
/** The map's width in texels for each pixel of the viewport's shorter side, and the limits of that width. */
const RESOLUTION = { perPixel: 3.2, min: 256, max: 4096 };

function createDepthTarget(): WebGLRenderTarget {
  const depthTexture = new DepthTexture(1, 1);
  depthTexture.compareFunction = LessEqualCompare;
  depthTexture.minFilter = depthTexture.magFilter = LinearFilter;
  return new WebGLRenderTarget(1, 1, { depthTexture, format: RedFormat });
}

export class ShadowMap {
  private readonly map = createDepthTarget();
  private readonly camera = new OrthographicCamera();
  /** The uniforms of `scene.glsl` that concern the fixed sun. */
  readonly uniforms = {
    sunny: { value: false },
    sunlight: { value: new Vector3(1, 1, 1) },
    shadowMatrix: { value: new Matrix4() },
    shadowDepths: { value: null as DepthTexture | null },
    /** A texel's width and height in UV space, and its width in metres. Zero turns shadows off. */
    shadowTexel: { value: new Vector3() },
  };
  private width = RESOLUTION.min;

  /** `pixels` is the viewport's shorter side. */
  resize(pixels: number): void {
    this.width = MathUtils.clamp(MathUtils.ceilPowerOfTwo(pixels * RESOLUTION.perPixel), RESOLUTION.min, RESOLUTION.max);
  }

  /** Turns shadows off until the next `draw`. */
  disable(): void {
    this.uniforms.shadowTexel.value.set(0, 0, 0);
    this.uniforms.shadowDepths.value = null;
  }

  /** Renders the depth of `layer` from the sun, over the part of `ground` that is near `target`. */
  draw(renderer: WebGLRenderer, scene: Scene, layer: number, sun: Vector3, ground: Box3, target: Vector3): void {
    const { camera, map, uniforms } = this;
    const middle = target.clone().divideScalar(SNAP).round().multiplyScalar(SNAP);
    const box = new Box3().setFromCenterAndSize(middle, new Vector3(2 * RANGE, Infinity, 2 * RANGE)).intersect(ground);
    box.max.y += MAX_CASTER_HEIGHT;
    box.getCenter(camera.position);
    camera.lookAt(camera.position.clone().sub(sun));
    camera.updateMatrixWorld();
    const { min, max } = box.applyMatrix4(camera.matrixWorldInverse);
    Object.assign(camera, { left: min.x, right: max.x, bottom: min.y, top: max.y, near: -max.z, far: -min.z });
    camera.updateProjectionMatrix();
    camera.layers.set(layer);

    // From a low sun the ground is a narrow strip, so half the height is enough.
    const height = max.y - min.y < 0.7 * (max.x - min.x) ? this.width / 2 : this.width;
    map.setSize(this.width, height);
    uniforms.shadowTexel.value.set(1 / this.width, 1 / height, (max.x - min.x) / this.width);
    uniforms.shadowMatrix.value.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    renderer.setRenderTarget(map);
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
    uniforms.shadowDepths.value = map.depthTexture;
  }
}
