/** Reads the morphs that end the bytes of core's `Mesh::to_bytes`, for `morph.glsl`. */

import { BufferAttribute, type BufferGeometry, ByteType, DataTexture, RGBAIntegerFormat, ShortType } from "three";

/** Core's `MAX_MORPHS`. */
export const MAX_MORPHS = 64;
/** The shifts in a row of a texture. */
const ROW = 1024;

function texture(texels: Int16Array | Int8Array): DataTexture {
  const type = texels instanceof Int16Array ? ShortType : ByteType;
  const made = new DataTexture(texels, ROW, texels.length / (4 * ROW), RGBAIntegerFormat, type);
  made.needsUpdate = true;
  return made;
}

/** Every shift of a mesh. All who wear it share them, and each has only weights of its own. */
export class Morphs {
  readonly uniforms;

  /** Gives each vertex of `geometry` the first of its shifts and their number. */
  constructor(geometry: BufferGeometry, bytes: Uint8Array) {
    const vertices = geometry.getAttribute("position").count;
    const spans = new Float32Array(2 * vertices);
    let shifts = 0;
    for (let vertex = 0; vertex < vertices; vertex++) {
      spans[2 * vertex] = shifts;
      spans[2 * vertex + 1] = bytes[vertex];
      shifts += bytes[vertex];
    }
    geometry.setAttribute("shifts", new BufferAttribute(spans, 2));
    const room = 4 * ROW * Math.max(1, Math.ceil(shifts / ROW));
    const [moves, turns] = [new Int16Array(room), new Int8Array(room)];
    new Uint8Array(moves.buffer).set(bytes.subarray(vertices, vertices + 8 * shifts));
    new Uint8Array(turns.buffer).set(bytes.subarray(vertices + 8 * shifts));
    this.uniforms = { moves: { value: texture(moves) }, turns: { value: texture(turns) } };
  }

  /** Those of the mesh from which `geometry` was read, if it has any. */
  static read(geometry: BufferGeometry, mesh: Uint8Array): Morphs | undefined {
    const corners = geometry.index?.array;
    const rest = mesh.subarray(corners ? corners.byteOffset + corners.byteLength : mesh.length);
    return rest.length > 0 ? new Morphs(geometry, rest) : undefined;
  }

  dispose(): void {
    for (const { value } of Object.values(this.uniforms)) value.dispose();
  }
}
