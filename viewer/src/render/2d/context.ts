/** What all 2D passes share: the WebGL renderer, the view, and helpers that make materials. */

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
  type Object3D,
  type WebGLRenderTarget,
} from "three";
import type { Uniforms } from "../uniforms";
import prelude from "./shaders/prelude.glsl?raw";
import fullscreenVertex from "./shaders/fullscreen.vert?raw";

/** Gives a geometry the vertices of a quad from −1 to 1. */
export function makeQuad<Geometry extends BufferGeometry>(geometry: Geometry): Geometry {
  const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
  geometry.setAttribute("position", new BufferAttribute(corners, 3));
  geometry.setIndex([0, 1, 2, 0, 2, 3]);
  return geometry;
}

export class RenderContext {
  /** The world's x and y at the centre of the viewport, and in z the world units per device pixel. */
  readonly view = new Vector3(0, 0, 1);
  /** The viewport's size in device pixels. */
  readonly screen = new Vector2(1, 1);
  /** Whether the page shows through in place of the canvas. */
  readonly transparent = { value: false };
  private readonly pixelRatio = { value: 1 };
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
    this.pixelRatio.value = pixelRatio;
  }

  /** World units per CSS pixel. */
  get cssPixel(): number {
    return this.view.z * this.pixelRatio.value;
  }

  /** Runs `render` with the view centred on `x` and `y` and sized to a target, at one pixel per world unit. */
  withNativeResolution(x: number, y: number, { width, height }: WebGLRenderTarget, render: () => void): void {
    const [savedView, savedScreen, savedRatio] = [this.view.clone(), this.screen.clone(), this.pixelRatio.value];
    this.view.set(x, y, 1);
    this.screen.set(width, height);
    this.pixelRatio.value = 1;
    render();
    this.view.copy(savedView);
    this.screen.copy(savedScreen);
    this.pixelRatio.value = savedRatio;
  }

  /** A material with the shared uniforms, and premultiplied alpha blending. */
  material(vertex: string, fragment: string, uniforms: Uniforms): RawShaderMaterial {
    const { pixelRatio, transparent } = this;
    return new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: prelude + vertex,
      fragmentShader: prelude + fragment,
      uniforms: { view: { value: this.view }, screen: { value: this.screen }, pixelRatio, transparent, ...uniforms },
      blending: CustomBlending,
      blendSrc: OneFactor,
      blendDst: OneMinusSrcAlphaFactor,
      side: DoubleSide,
      depthTest: false,
    });
  }

  /** A quad that runs `fragment` on every pixel, with no blending. */
  fullscreenPass(fragment: string, uniforms: Uniforms): Mesh {
    const material = this.material(fullscreenVertex, fragment, uniforms);
    material.blending = NoBlending;
    const mesh = new Mesh(makeQuad(new BufferGeometry()), material);
    mesh.frustumCulled = false;
    return mesh;
  }

  draw(object: Object3D, target: WebGLRenderTarget | null = null): void {
    this.renderer.setRenderTarget(target);
    this.renderer.render(object, this.camera);
  }
}
