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

const HEAD = 32;
/** A drawing gets so many pixels for each of the world's, but this many at least and at most on its longer side. */
const FINENESS = { each: 8, least: 128, most: 2048 };

/** Whether it has an SVG file in place of pixels. */
export function isDrawing(bytes: Uint8Array): boolean {
  return bytes[HEAD - 4] === 1;
}

/** Gives a drawing its pixels. As an image, an SVG file runs no script and fetches nothing. */
export async function rasterise(bytes: Uint8Array): Promise<Uint8Array> {
  const head = new DataView(bytes.slice(0, HEAD).buffer);
  const [across, down, frames] = [0, 4, 16].map((at) => head.getUint32(at, true));
  const longer = Math.max(across, down);
  const wanted = (FINENESS.each * head.getFloat32(8, true) * longer) / across;
  const scale = frames ? 1 : Math.min(Math.max(wanted, FINENESS.least), FINENESS.most) / longer;
  const [columns, rows, layers] = [across * scale, down * scale, frames].map((count) => Math.max(Math.round(count), 1));
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([bytes.slice(HEAD)], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));

  const pen = new OffscreenCanvas(columns, rows).getContext("2d", { willReadFrequently: true });
  const made = new Uint8Array(HEAD + 4 * columns * rows * layers);
  for (let layer = 0; pen && layer < layers; layer++) {
    pen.clearRect(0, 0, columns, rows);
    pen.drawImage(image, -layer * columns, 0, layers * columns, rows);
    const { data } = pen.getImageData(0, 0, columns, rows);
    made.set(data.map((part, at) => (at % 4 === 3 ? part : (part * data[at | 3]) / 255)), HEAD + layer * data.length);
  }
  head.setUint32(0, columns, true);
  head.setUint32(4, rows, true);
  made.set(new Uint8Array(head.buffer, 0, HEAD - 4));
  return made;
}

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
