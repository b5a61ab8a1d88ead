/** Decodes the bytes of core's `Sprite::to_bytes` into a texture and its bounds. */

import { DataArrayTexture, DataTexture, LinearFilter, LinearMipmapLinearFilter, MathUtils, Vector2, Vector3 } from "three";
import type { Uniforms } from "../uniforms";

/** Left, top, right and bottom. */
export type Rect = readonly [number, number, number, number];

export interface SpriteTexture {
  readonly radius: number;
  readonly picture: DataTexture | DataArrayTexture;
  /** The uniforms that its shaders need besides `picture`. */
  readonly uniforms: Uniforms;
  /** Only for a flipbook: the opaque bounds of its first frame, relative to the body's position, facing right. */
  readonly box?: Rect;
}

const HEADER_BYTES = 32;
/** An SVG is rasterised at `perUnit` pixels per world unit, with its longer side clamped to `min` and `max`. */
const SVG_RESOLUTION = { perUnit: 8, min: 128, max: 2048 };

/** Whether the sprite holds an SVG file instead of pixels. */
export function isSvg(bytes: Uint8Array): boolean {
  return bytes[HEADER_BYTES - 4] === 1;
}

/** Converts an SVG sprite to one with pixels. Loaded as an image, an SVG file runs no script and fetches nothing. */
export async function rasterise(bytes: Uint8Array): Promise<Uint8Array> {
  const header = new DataView(bytes.slice(0, HEADER_BYTES).buffer);
  const [svgWidth, svgHeight, frames] = [0, 4, 16].map((at) => header.getUint32(at, true));
  const longer = Math.max(svgWidth, svgHeight);
  const wanted = (SVG_RESOLUTION.perUnit * header.getFloat32(8, true) * longer) / svgWidth;
  const scale = frames ? 1 : MathUtils.clamp(wanted, SVG_RESOLUTION.min, SVG_RESOLUTION.max) / longer;
  const [columns, rows, layers] = [svgWidth * scale, svgHeight * scale, frames].map((count) => Math.max(Math.round(count), 1));
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([bytes.slice(HEADER_BYTES)], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));

  const context = new OffscreenCanvas(columns, rows).getContext("2d", { willReadFrequently: true });
  const result = new Uint8Array(HEADER_BYTES + 4 * columns * rows * layers);
  for (let layer = 0; context && layer < layers; layer++) {
    context.clearRect(0, 0, columns, rows);
    context.drawImage(image, -layer * columns, 0, layers * columns, rows);
    const { data } = context.getImageData(0, 0, columns, rows);
    result.set(data.map((part, at) => (at % 4 === 3 ? part : (part * data[at | 3]) / 255)), HEADER_BYTES + layer * data.length);
  }
  header.setUint32(0, columns, true);
  header.setUint32(4, rows, true);
  result.set(new Uint8Array(header.buffer, 0, HEADER_BYTES - 4));
  return result;
}

function opaqueBounds(pixels: Uint8Array, columns: number, rows: number, [x, y]: Vector2): Rect {
  let [left, top, right, bottom] = [columns, rows, 0, 0];
  for (let at = 0; at < columns * rows; at++) {
    if (!pixels[4 * at + 3]) continue;
    const [column, row] = [at % columns, Math.floor(at / columns)];
    [left, right] = [Math.min(left, column), Math.max(right, column + 1)];
    [top, bottom] = [Math.min(top, row), row + 1];
  }
  return [left - x, top - y, right - x, bottom - y];
}

export function readSpriteTexture(bytes: Uint8Array): SpriteTexture {
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  const [columns, rows, frames] = [0, 4, 16].map((at) => header.getUint32(at, true));
  const [width, radius] = [8, 12].map((at) => header.getFloat32(at, true));
  const pixels = bytes.slice(HEADER_BYTES);
  if (4 * columns * rows > pixels.length) throw new RangeError("a sprite of the frame is cut short");
  if (frames === 0) {
    const picture = new DataTexture(pixels, columns, rows);
    picture.magFilter = LinearFilter;
    picture.minFilter = LinearMipmapLinearFilter;
    picture.generateMipmaps = picture.needsUpdate = true;
    return { radius, picture, uniforms: { halfSize: { value: new Vector2(width / 2, (width * rows) / columns / 2) } } };
  }
  const layers = pixels.length / (4 * columns * rows);
  const anchor = new Vector2(header.getInt32(20, true), header.getInt32(24, true));
  const picture = new DataArrayTexture(pixels, columns, rows, layers);
  picture.needsUpdate = true;
  const uniforms = { anchor: { value: anchor }, size: { value: new Vector3(columns, rows, layers - frames) } };
  return { radius, picture, uniforms, box: opaqueBounds(pixels, columns, rows, anchor) };
}
