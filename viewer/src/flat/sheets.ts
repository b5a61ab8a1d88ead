/** Reads the bytes of core's `Sprite::to_bytes` into a texture, and what is known of its outline. */

import { DataArrayTexture, DataTexture, LinearFilter, LinearMipmapLinearFilter, Vector2, Vector3, type IUniform } from "three";

/** Left, top, right and bottom. */
export type Box = readonly [number, number, number, number];

export interface Sheet {
  readonly radius: number;
  readonly picture: DataTexture | DataArrayTexture;
  /** Besides its picture. */
  readonly uniforms: Record<string, IUniform>;
  /** Only for a flipbook: what its first frame covers, from the body's position, facing right. */
  readonly box?: Box;
}

const HEAD = 28;

function covered(pixels: Uint8Array, columns: number, rows: number, [x, y]: Vector2): Box {
  let [left, top, right, bottom] = [columns, rows, 0, 0];
  for (let at = 0; at < columns * rows; at++) {
    if (!pixels[4 * at + 3]) continue;
    const [column, row] = [at % columns, Math.floor(at / columns)];
    [left, right] = [Math.min(left, column), Math.max(right, column + 1)];
    [top, bottom] = [Math.min(top, row), row + 1];
  }
  return [left - x, top - y, right - x, bottom - y];
}

export function readSheet(bytes: Uint8Array): Sheet {
  const head = new DataView(bytes.buffer, bytes.byteOffset);
  const [columns, rows, frames] = [0, 4, 16].map((at) => head.getUint32(at, true));
  const [width, radius] = [8, 12].map((at) => head.getFloat32(at, true));
  const pixels = bytes.slice(HEAD);
  if (4 * columns * rows > pixels.length) throw new RangeError("a sprite of the frame is cut short");
  if (frames === 0) {
    const picture = new DataTexture(pixels, columns, rows);
    picture.magFilter = LinearFilter;
    picture.minFilter = LinearMipmapLinearFilter;
    picture.generateMipmaps = picture.needsUpdate = true;
    return { radius, picture, uniforms: { reach: { value: new Vector2(width / 2, (width * rows) / columns / 2) } } };
  }
  const layers = pixels.length / (4 * columns * rows);
  const anchor = new Vector2(head.getInt32(20, true), head.getInt32(24, true));
  const picture = new DataArrayTexture(pixels, columns, rows, layers);
  picture.needsUpdate = true;
  const uniforms = { anchor: { value: anchor }, size: { value: new Vector3(columns, rows, layers - frames) } };
  return { radius, picture, uniforms, box: covered(pixels, columns, rows, anchor) };
}
