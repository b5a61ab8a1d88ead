/** What every layer of the flat picture shares: the renderer, the camera, and a way to run a shader. */

import {
  BufferAttribute,
  BufferGeometry,
  Camera,
  CustomBlending,
  DoubleSide,
  GLSL3,
  Mesh,
  NoBlending,
  OneFactor,
  OneMinusSrcAlphaFactor,
  RawShaderMaterial,
  Vector2,
  Vector3,
  WebGLRenderer,
  type IUniform,
  type Object3D,
  type WebGLRenderTarget,
} from "three";
import prelude from "./shaders/prelude.glsl?raw";
import screenVertex from "./shaders/fullscreen.vert?raw";

type Uniforms = Record<string, IUniform>;

/** Makes a geometry the square from −1 to 1. */
export function square<Geometry extends BufferGeometry>(geometry: Geometry): Geometry {
  const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
  geometry.setAttribute("position", new BufferAttribute(corners, 3));
  geometry.setIndex([0, 1, 2, 0, 2, 3]);
  return geometry;
}

export class Easel {
  /** The x and y in the middle of the picture, and the length that one pixel covers. */
  readonly lens = new Vector3(0, 0, 1);
  /** In the device's pixels. */
  readonly screen = new Vector2(1, 1);
  /** Whether the page shows through in place of the canvas. */
  readonly transparent = { value: false };
  private readonly ratio = { value: 1 };
  private readonly renderer: WebGLRenderer;
  private readonly camera = new Camera();

  /** Throws if the browser has no WebGL 2. */
  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, depth: false });
    this.renderer.autoClear = this.renderer.sortObjects = false;
  }

  resize(width: number, height: number, pixelRatio: number): void {
    this.renderer.setDrawingBufferSize(width, height, pixelRatio);
    this.renderer.getDrawingBufferSize(this.screen);
    this.ratio.value = pixelRatio;
  }

  /** The length that one of the page's pixels covers. */
  get pagePixel(): number {
    return this.lens.z * this.ratio.value;
  }

  /** Runs `paint` with the easel set to a target in which each pixel is one of the world's. */
  atOwnSize(x: number, y: number, { width, height }: WebGLRenderTarget, paint: () => void): void {
    const [lens, screen, ratio] = [this.lens.clone(), this.screen.clone(), this.ratio.value];
    this.lens.set(x, y, 1);
    this.screen.set(width, height);
    this.ratio.value = 1;
    paint();
    this.lens.copy(lens);
    this.screen.copy(screen);
    this.ratio.value = ratio;
  }

  /** A material whose colour is added to what its alpha leaves of the picture. */
  material(vertex: string, fragment: string, uniforms: Uniforms): RawShaderMaterial {
    const { ratio, transparent } = this;
    return new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: prelude + vertex,
      fragmentShader: prelude + fragment,
      uniforms: { lens: { value: this.lens }, screen: { value: this.screen }, ratio, transparent, ...uniforms },
      blending: CustomBlending,
      blendSrc: OneFactor,
      blendDst: OneMinusSrcAlphaFactor,
      side: DoubleSide,
      depthTest: false,
    });
  }

  /** Replaces every pixel. */
  wash(fragment: string, uniforms: Uniforms): Mesh {
    const material = this.material(screenVertex, fragment, uniforms);
    material.blending = NoBlending;
    const mesh = new Mesh(square(new BufferGeometry()), material);
    mesh.frustumCulled = false;
    return mesh;
  }

  draw(object: Object3D, target: WebGLRenderTarget | null = null): void {
    this.renderer.setRenderTarget(target);
    this.renderer.render(object, this.camera);
  }
}
