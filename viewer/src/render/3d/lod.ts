/** Builds a mesh's levels of detail (LOD), for shadows and for distant objects. */

import { BufferGeometry } from "three";
import { Finish } from "./geometry";

/** The clustering cell size of each coarser level, as a fraction of the mesh's radius. */
const CELL_SIZES = [1 / 13, 1 / 7];
/** Eyes and leaves have no outline to hold their shape, so their cells are this much smaller. */
const FINE_CELL_SCALE = 0.4;
/** A level is used once its cells are no wider than this many pixels. */
const MAX_ERROR_PIXELS = 2.8;

/**
 * Simplifies by Rossignac and Borrel's vertex clustering: within each cell, the vertices with the same bone and
 * finish merge into the first of them. The result shares the vertex buffers, and has only a new index.
 */
function cluster(geometry: BufferGeometry, cell: number): BufferGeometry {
  const { position, normal, joints, finish } = geometry.attributes;
  const representatives = new Map<number, number>();
  const merged = Uint32Array.from({ length: position.count }, (_, vertex) => {
    const width = finish.getX(vertex) > Finish.glossy ? cell * FINE_CELL_SCALE : cell;
    let key = (joints.getX(vertex) * 8 + finish.getX(vertex)) * 2;
    // The two sides of a petal stay apart.
    key += Number(width < cell && normal.getY(vertex) < 0);
    for (let axis = 0; axis < 3; axis++) {
      key = key * 128 + (Math.floor(position.getComponent(vertex, axis) / width) & 127);
    }
    if (!representatives.has(key)) representatives.set(key, vertex);
    return representatives.get(key) ?? vertex;
  });
  const indices = geometry.index?.array ?? [];
  const kept: number[] = [];
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [merged[indices[first]], merged[indices[first + 1]], merged[indices[first + 2]]];
    if (a !== b && b !== c && c !== a) kept.push(a, b, c);
  }
  const coarse = new BufferGeometry().setIndex(kept);
  coarse.attributes = geometry.attributes;
  coarse.boundingSphere = geometry.boundingSphere;
  return coarse;
}

export class MeshLods {
  readonly radius: number;
  readonly coarsest: BufferGeometry;
  private readonly levels: BufferGeometry[];

  constructor(readonly finest: BufferGeometry) {
    this.radius = finest.boundingSphere?.radius ?? 1;
    this.levels = CELL_SIZES.map((fraction) => cluster(finest, this.radius * fraction));
    this.coarsest = this.levels[CELL_SIZES.length - 1];
  }

  /** The level to draw where a pixel covers `pixel` metres. */
  at(pixel: number): BufferGeometry {
    const isFineEnough = (_: unknown, level: number) => this.radius * CELL_SIZES[level] <= pixel * MAX_ERROR_PIXELS;
    return this.levels.findLast(isFineEnough) ?? this.finest;
  }

  dispose(): void {
    for (const geometry of [this.finest, ...this.levels]) geometry.dispose();
  }
}

/** How many metres a pixel covers at the near side of a sphere. */
export type PixelSize = (centre: { x: number; y: number; z: number }, radius: number) => number;
