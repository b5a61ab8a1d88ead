/** Draws debug lines: the navmesh's edges, and the paths across it. */

import { BufferAttribute, BufferGeometry, DoubleSide, Mesh, type ShaderMaterial, Vector3 } from "three";
import type { Materials } from "./materials";
import fragment from "./shaders/line.frag?raw";
import vertex from "./shaders/line.vert?raw";

/** For each corner of a line's two triangles, which end it is at and on which side. */
const CORNERS = [
  [0, -1],
  [0, 1],
  [1, -1],
  [0, -1],
  [1, -1],
  [1, 1],
] as const;

export class DebugLines extends Mesh<BufferGeometry, ShaderMaterial> {
  /** `width` is a fraction of the viewport's height. */
  constructor(materials: Materials, colour: Vector3, width: number) {
    const own = { colour: { value: colour }, width: { value: width } };
    super(new BufferGeometry(), materials.make(vertex, fragment, own, { side: DoubleSide }));
    this.frustumCulled = this.visible = false;
  }

  /** Replaces the lines. Each is six numbers: its two end points. */
  set(lines: readonly (readonly number[])[]): void {
    this.visible = lines.length > 0;
    const attribute = (valuesOf: (line: readonly number[], end: number, side: number) => number[]) =>
      Float32Array.from(lines.flatMap((line) => CORNERS.flatMap(([end, side]) => valuesOf(line, end, side))));
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(attribute((line, end) => line.slice(3 * end, 3 * end + 3)), 3))
      .setAttribute("other", new BufferAttribute(attribute((line, end, side) => [...line.slice(3 - 3 * end, 6 - 3 * end), side]), 4));
  }
}
