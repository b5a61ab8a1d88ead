/** Decodes the bytes of core's `Mesh::to_bytes` into a three.js geometry. */

import { BufferAttribute, BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute } from "three";

export function readGeometry(bytes: Uint8Array): BufferGeometry {
  // Copying aligns the data for every kind of typed array.
  const { buffer } = new Uint8Array(bytes);
  const [vertices, triangles] = new Uint32Array(buffer, 0, 2);
  const column = (index: number) => 8 + vertices * (12 + 4 * index);
  const byteAttribute = (index: number, normalized: boolean) =>
    new BufferAttribute(new Uint8Array(buffer, column(index), vertices * 4), 4, normalized);
  const normals = new InterleavedBuffer(new Int8Array(buffer, column(0), vertices * 4), 4);
  const IndexArray = vertices > 0xffff ? Uint32Array : Uint16Array;

  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(new Float32Array(buffer, 8, vertices * 3), 3))
    .setAttribute("normal", new InterleavedBufferAttribute(normals, 3, 0, true))
    .setAttribute("finish", new InterleavedBufferAttribute(normals, 1, 3))
    .setAttribute("paint", byteAttribute(1, true))
    .setAttribute("joints", byteAttribute(2, false))
    .setAttribute("weights", byteAttribute(3, true))
    .setIndex(new BufferAttribute(new IndexArray(buffer, column(4), triangles * 3), 1));
  geometry.computeBoundingBox();
  geometry.computeBoundingSphere();
  return geometry;
}

/** The values of core's `Finish` that the renderer needs by name. */
export const Finish = { matte: 0, glossy: 1, flat: 2 } as const;

/** Whether any part of a geometry has a finish that is drawn with an outline. */
export function isOutlined(geometry: BufferGeometry): boolean {
  const finish = geometry.getAttribute("finish");
  for (let vertex = 0; vertex < finish.count; vertex++) {
    if (finish.getX(vertex) <= Finish.glossy) return true;
  }
  return false;
}
