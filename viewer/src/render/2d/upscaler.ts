/** Renders a pixel-art world at its native resolution, and scales that up to the screen with sharp pixels. */

import { MathUtils, Vector3, Vector4, WebGLRenderTarget, type Mesh } from "three";
import { parseColour } from "../../colour";
import type { Canvas, Palette } from "../../protocol";
import type { RenderContext } from "./context";
import fragment from "./shaders/upscale.frag?raw";
import type { Rect } from "./sprite-texture";

/** A canvas with a longer side than this, as under a large `--scale`, is drawn directly. */
const MAX_SIZE = 2048;

export class Upscaler {
  private readonly target = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  private readonly uniforms = {
    source: { value: this.target.texture },
    corners: { value: new Vector4() },
    paper: { value: new Vector3() },
    accent: { value: new Vector3() },
    selected: { value: new Vector4() },
  };
  private readonly mesh: Mesh;

  constructor(private readonly context: RenderContext) {
    this.mesh = context.fullscreenPass(fragment, this.uniforms);
  }

  /** Sets up for a new world, and returns whether its canvas should be upscaled. */
  open(canvas: Canvas, palette: Palette): boolean {
    const [left, top, right, bottom] = canvas.corners.flat().map(Math.round);
    if (!canvas.pixelated || Math.max(right - left, bottom - top) > MAX_SIZE) return false;
    this.target.setSize(Math.max(right - left, 1), Math.max(bottom - top, 1));
    this.uniforms.corners.value.set(left, top, left + this.target.width, top + this.target.height);
    this.uniforms.paper.value.setFromColor(parseColour(palette.paper));
    this.uniforms.accent.value.setFromColor(parseColour(palette.accent));
    return true;
  }

  /** Moves the view so that a picture of this many pixels shows as little as possible outside the canvas. */
  clampView(width: number, height: number): void {
    const { view } = this.context;
    const [left, top, right, bottom] = this.uniforms.corners.value;
    const clampAxis = (at: number, min: number, max: number, pixels: number) => {
      const half = Math.min(pixels * view.z, max - min) / 2;
      return MathUtils.clamp(at, min + half, max - half);
    };
    view.set(clampAxis(view.x, left, right, width), clampAxis(view.y, top, bottom, height), view.z);
  }

  /** `render` draws the whole canvas onto the target that it is given. */
  draw(render: (target: WebGLRenderTarget) => void, selected: Rect | null): void {
    const [left, top, right, bottom] = this.uniforms.corners.value;
    this.context.withNativeResolution((left + right) / 2, (top + bottom) / 2, this.target, () => {
      render(this.target);
    });
    this.uniforms.selected.value.fromArray(selected?.map(Math.round) ?? [0, 0, 0, 0]);
    this.context.draw(this.mesh);
  }
}
