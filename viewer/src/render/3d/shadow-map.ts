/** A sun that is fixed in the world, and the map of depths by which it casts shadows. */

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
const REACH = 60;
/** The box that they fill moves in steps of this many metres, so that their edges do not crawl. */
const STRIDE = 20;
/** Nothing casts a shadow from more than this many metres above the ground. */
const TALLEST = 12;
/** The map's width for each pixel of the picture's shorter side, and the limits of that width. */
const TEXELS = { aPixel: 3.2, least: 256, most: 4096 };

function depthMap(): WebGLRenderTarget {
  const depthTexture = new DepthTexture(1, 1);
  depthTexture.compareFunction = LessEqualCompare;
  depthTexture.minFilter = depthTexture.magFilter = LinearFilter;
  return new WebGLRenderTarget(1, 1, { depthTexture, format: RedFormat });
}

export class Daylight {
  private readonly map = depthMap();
  private readonly camera = new OrthographicCamera();
  /** Its share of those in `scene.glsl`. */
  readonly uniforms = {
    sunny: { value: false },
    sunlight: { value: new Vector3(1, 1, 1) },
    toSun: { value: new Matrix4() },
    sunDepths: { value: null as DepthTexture | null },
    /** The width and height of a texel in the map, and its width in metres. With 0 there are no shadows. */
    sunTexel: { value: new Vector3() },
  };
  private width = TEXELS.least;

  /** `pixels` is the picture's shorter side. */
  resize(pixels: number): void {
    this.width = MathUtils.clamp(MathUtils.ceilPowerOfTwo(pixels * TEXELS.aPixel), TEXELS.least, TEXELS.most);
  }

  /** For a picture with no cast shadows. */
  rest(): void {
    this.uniforms.sunTexel.value.set(0, 0, 0);
    this.uniforms.sunDepths.value = null;
  }

  /** Draws what is on `layer` as the sun sees it, over the part of the `ground` that is near `target`. */
  draw(renderer: WebGLRenderer, scene: Scene, layer: number, sun: Vector3, ground: Box3, target: Vector3): void {
    const { camera, map, uniforms } = this;
    const middle = target.clone().divideScalar(STRIDE).round().multiplyScalar(STRIDE);
    const box = new Box3().setFromCenterAndSize(middle, new Vector3(2 * REACH, Infinity, 2 * REACH)).intersect(ground);
    box.max.y += TALLEST;
    box.getCenter(camera.position);
    camera.lookAt(camera.position.clone().sub(sun));
    camera.updateMatrixWorld();
    const { min, max } = box.applyMatrix4(camera.matrixWorldInverse);
    Object.assign(camera, { left: min.x, right: max.x, bottom: min.y, top: max.y, near: -max.z, far: -min.z });
    camera.updateProjectionMatrix();
    camera.layers.set(layer);

    // A low sun sees the ground as a strip.
    const height = max.y - min.y < 0.7 * (max.x - min.x) ? this.width / 2 : this.width;
    map.setSize(this.width, height);
    uniforms.sunTexel.value.set(1 / this.width, 1 / height, (max.x - min.x) / this.width);
    uniforms.toSun.value.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    renderer.setRenderTarget(map);
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
    uniforms.sunDepths.value = map.depthTexture;
  }
}
