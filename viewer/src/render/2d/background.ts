/** Draws all that lies under the sprites: the canvas, its grid, the trails and the selection ring. */

import { Vector3, Vector4, type Mesh, type Texture, type WebGLRenderTarget } from "three";
import { parseColour } from "../../colour";
import type { Canvas, Palette } from "../../protocol";
import type { RenderContext } from "./context";
import fragment from "./shaders/background.frag?raw";

export class Background {
  private readonly uniforms = {
    trails: { value: null as Texture | null },
    corners: { value: new Vector4() },
    paper: { value: new Vector3() },
    ground: { value: new Vector3() },
    lines: { value: new Vector3() },
    accent: { value: new Vector3() },
    spacing: { value: 0 },
    softness: { value: 0 },
    ring: { value: new Vector3() },
  };
  private readonly mesh: Mesh;

  constructor(private readonly context: RenderContext) {
    this.mesh = context.fullscreenPass(fragment, this.uniforms);
  }

  open(canvas: Canvas, palette: Palette): void {
    const { corners, paper, ground, lines, accent, spacing } = this.uniforms;
    const [every, colour] = canvas.grid ?? [0, canvas.colour];
    corners.value.fromArray(canvas.corners.flat());
    paper.value.setFromColor(parseColour(palette.paper));
    ground.value.setFromColor(parseColour(canvas.colour));
    lines.value.setFromColor(parseColour(colour));
    accent.value.setFromColor(parseColour(palette.accent));
    spacing.value = every;
    this.uniforms.softness.value = canvas.pixelated ? 0.25 : 14;
  }

  /** `ring` is an x, a y and a radius, which is 0 for no ring. */
  draw(trails: Texture, ring: readonly number[], target: WebGLRenderTarget | null): void {
    this.uniforms.trails.value = trails;
    this.uniforms.ring.value.fromArray(ring);
    this.context.draw(this.mesh, target);
  }
}
