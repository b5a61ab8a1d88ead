/** Draws a canvas at its own size, and scales that up to the screen with hard pixels. */

import { Vector3, Vector4, WebGLRenderTarget, type Mesh } from "three";
import type { Canvas, Palette } from "../../protocol";
import { parts } from "./background";
import type { Easel } from "./context";
import fragment from "./shaders/upscale.frag?raw";
import type { Box } from "./sprite-texture";

/** Past this, as when `--scale` has laid out many patches, a canvas is drawn like any other. */
const MOST_PIXELS = 2048;

export class Enlarger {
  private readonly film = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  private readonly uniforms = {
    film: { value: this.film.texture },
    corners: { value: new Vector4() },
    paper: { value: new Vector3() },
    accent: { value: new Vector3() },
    selected: { value: new Vector4() },
  };
  private readonly mesh: Mesh;

  constructor(private readonly easel: Easel) {
    this.mesh = easel.wash(fragment, this.uniforms);
  }

  /** Gives whether this canvas is one to enlarge. */
  open(canvas: Canvas, palette: Palette): boolean {
    const [left, top, right, bottom] = canvas.corners.flat().map(Math.round);
    if (!canvas.pixelated || Math.max(right - left, bottom - top) > MOST_PIXELS) return false;
    this.film.setSize(Math.max(right - left, 1), Math.max(bottom - top, 1));
    this.uniforms.corners.value.set(left, top, left + this.film.width, top + this.film.height);
    this.uniforms.paper.value.fromArray(parts(palette.paper));
    this.uniforms.accent.value.fromArray(parts(palette.accent));
    return true;
  }

  /** Moves the lens so that it shows no more beyond the canvas than it must. */
  confine(): void {
    const { lens, screen } = this.easel;
    const [left, top, right, bottom] = this.uniforms.corners.value;
    const within = (at: number, least: number, most: number, pixels: number) => {
      const reach = Math.min(pixels * lens.z, most - least) / 2;
      return Math.min(Math.max(at, least + reach), most - reach);
    };
    lens.set(within(lens.x, left, right, screen.x), within(lens.y, top, bottom, screen.y), lens.z);
  }

  /** `paint` draws the whole canvas onto the target that it is given. */
  draw(paint: (target: WebGLRenderTarget) => void, selected: Box | null): void {
    const [left, top, right, bottom] = this.uniforms.corners.value;
    this.easel.atOwnSize((left + right) / 2, (top + bottom) / 2, this.film, () => {
      paint(this.film);
    });
    this.uniforms.selected.value.fromArray(selected?.map(Math.round) ?? [0, 0, 0, 0]);
    this.easel.draw(this.mesh);
  }
}
