/** Reads the morphs that end the bytes of core's `Mesh::to_bytes`, for `morph.glsl`. */

import { BufferAttribute, type BufferGeometry, ByteType, DataTexture, RGBAIntegerFormat, ShortType } from "three";

/** Core's `MAX_MORPHS`. */
export const MAX_MORPHS = 64;
/** The shifts in a row of a texture. */
const TEXTURE_WIDTH = 1024;

function texture(texels: Int16Array | Int8Array): DataTexture {
  const type = texels instanceof Int16Array ? ShortType : ByteType;
  const created = new DataTexture(texels, TEXTURE_WIDTH, texels.length / (4 * TEXTURE_WIDTH), RGBAIntegerFormat, type);
  created.needsUpdate = true;
  return created;
}

/** Every shift of a mesh. All who wear it share them, and each has only weights of its own. */
export class Morphs {
  readonly uniforms;

  /** Gives each vertex of `geometry` the first of its shifts and their number. */
  constructor(geometry: BufferGeometry, bytes: Uint8Array) {
    const vertices = geometry.getAttribute("position").count;
    const ranges = new Float32Array(2 * vertices);
    let deltas = 0;
    for (let vertex = 0; vertex < vertices; vertex++) {
      ranges[2 * vertex] = deltas;
      ranges[2 * vertex + 1] = bytes[vertex];
      deltas += bytes[vertex];
    }
    geometry.setAttribute("morphRange", new BufferAttribute(ranges, 2));
    const capacity = 4 * TEXTURE_WIDTH * Math.max(1, Math.ceil(deltas / TEXTURE_WIDTH));
    const [positionDeltas, normalDeltas] = [new Int16Array(capacity), new Int8Array(capacity)];
    new Uint8Array(positionDeltas.buffer).set(bytes.subarray(vertices, vertices + 8 * deltas));
    new Uint8Array(normalDeltas.buffer).set(bytes.subarray(vertices + 8 * deltas));
    this.uniforms = { positionDeltas: { value: texture(positionDeltas) }, normalDeltas: { value: texture(normalDeltas) } };
  }

  /** Those of the mesh from which `geometry` was read, if it has any. */
  static read(geometry: BufferGeometry, mesh: Uint8Array): Morphs | undefined {
    const indices = geometry.index?.array;
    const tail = mesh.subarray(indices ? indices.byteOffset + indices.byteLength : mesh.length);
    return tail.length > 0 ? new Morphs(geometry, tail) : undefined;
  }

  dispose(): void {
    for (const { value } of Object.values(this.uniforms)) value.dispose();
  }
}
