/** Decodes the morph targets (blend shapes) at the end of core's `Mesh::to_bytes` into textures for `morph.glsl`. */

import { BufferAttribute, type BufferGeometry, ByteType, DataTexture, RGBAIntegerFormat, ShortType } from "three";

/** Core's `MAX_MORPHS`. */
export const MAX_MORPHS = 64;
/** Deltas per row of a texture. */
const TEXTURE_WIDTH = 1024;

function texture(texels: Int16Array | Int8Array): DataTexture {
  const type = texels instanceof Int16Array ? ShortType : ByteType;
  const created = new DataTexture(texels, TEXTURE_WIDTH, texels.length / (4 * TEXTURE_WIDTH), RGBAIntegerFormat, type);
  created.needsUpdate = true;
  return created;
}

/** A mesh's sparse morph deltas. All figures with that mesh share them, and each has its own weights. */
export class Morphs {
  readonly uniforms;

  /** Adds the attribute `morphRange` to `geometry`: the index of each vertex's first delta, and its number of deltas. */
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

  /** Reads the morph targets, if there are any, from the bytes that `geometry` was decoded from. */
  static read(geometry: BufferGeometry, mesh: Uint8Array): Morphs | undefined {
    const indices = geometry.index?.array;
    const tail = mesh.subarray(indices ? indices.byteOffset + indices.byteLength : mesh.length);
    return tail.length > 0 ? new Morphs(geometry, tail) : undefined;
  }

  dispose(): void {
    for (const { value } of Object.values(this.uniforms)) value.dispose();
  }
}
