/** Coarser versions of a mesh, for shadows and for what is far away. */

import { BufferGeometry } from "three";
import { Finish } from "./geometry";

/** The cells of the coarser versions, as shares of the mesh's radius. */
const CELLS = [1 / 13, 1 / 7];
/** Eyes and leaves have no outline to hold their shape, so their cells are this much smaller. */
const DELICATE = 0.4;
/** A version is used once its cells are no wider than this many pixels. */
const UNNOTICED = 2.8;

/**
 * Rossignac and Borrel's vertex clustering: within each cell, the vertices of one bone and
 * finish become the first of them. Only the triangles are new.
 */
function cluster(geometry: BufferGeometry, cell: number): BufferGeometry {
  const { position, normal, joints, finish } = geometry.attributes;
  const firsts = new Map<number, number>();
  const merged = Uint32Array.from({ length: position.count }, (_, vertex) => {
    const width = finish.getX(vertex) > Finish.glossy ? cell * DELICATE : cell;
    let key = (joints.getX(vertex) * 8 + finish.getX(vertex)) * 2;
    // The two sides of a petal stay apart.
    key += Number(width < cell && normal.getY(vertex) < 0);
    for (let axis = 0; axis < 3; axis++) {
      key = key * 128 + (Math.floor(position.getComponent(vertex, axis) / width) & 127);
    }
    if (!firsts.has(key)) firsts.set(key, vertex);
    return firsts.get(key) ?? vertex;
  });
  const corners = geometry.index?.array ?? [];
  const kept: number[] = [];
  for (let first = 0; first < corners.length; first += 3) {
    const [a, b, c] = [merged[corners[first]], merged[corners[first + 1]], merged[corners[first + 2]]];
    if (a !== b && b !== c && c !== a) kept.push(a, b, c);
  }
  const coarse = new BufferGeometry().setIndex(kept);
  coarse.attributes = geometry.attributes;
  coarse.boundingSphere = geometry.boundingSphere;
  return coarse;
}

export class Detail {
  readonly radius: number;
  readonly coarsest: BufferGeometry;
  private readonly versions: BufferGeometry[];

  constructor(readonly finest: BufferGeometry) {
    this.radius = finest.boundingSphere?.radius ?? 1;
    this.versions = CELLS.map((share) => cluster(finest, this.radius * share));
    this.coarsest = this.versions[CELLS.length - 1];
  }

  /** The version to draw where a pixel covers `pixel` metres. */
  at(pixel: number): BufferGeometry {
    const unnoticed = (_: unknown, level: number) => this.radius * CELLS[level] <= pixel * UNNOTICED;
    return this.versions.findLast(unnoticed) ?? this.finest;
  }

  dispose(): void {
    for (const geometry of [this.finest, ...this.versions]) geometry.dispose();
  }
}

/** How many metres a pixel covers at the near side of a sphere. */
export type PixelSize = (centre: { x: number; y: number; z: number }, radius: number) => number;
