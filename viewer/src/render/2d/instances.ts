/** Reads a flat world's `Frame.bodies`: for each sprite, where and how its copies are drawn. */

/** Words of 32 bits in one copy. */
export const INSTANCE_WORDS = 8;
/** In place of an id. */
const SCENERY = -2;

export interface Batch {
  /** The sprite's hash, in hex. */
  readonly sprite: string;
  readonly count: number;
  readonly isScenery: boolean;
  /** As the shaders read them. */
  readonly words: Uint32Array;
}

export interface Instance {
  /** Negative for a thing, and for scenery. */
  readonly id: number;
  readonly x: number;
  readonly y: number;
  readonly facesLeft: boolean;
}

export function readBatches(bytes: Uint8Array): Batch[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const batches: Batch[] = [];
  for (let at = 0; at < bytes.length; ) {
    const length = Number(view.getBigUint64(at + 8, true));
    const words = new Uint32Array(bytes.buffer, bytes.byteOffset + at + 16, length / 4);
    const isScenery = view.getFloat64(at + 16, true) === SCENERY;
    batches.push({ sprite: view.getBigUint64(at, true).toString(16), isScenery, count: words.length / INSTANCE_WORDS, words });
    at += 16 + length;
  }
  return batches;
}

/** Each copy, `alpha` of the way from the frame before to its own. */
export function* instancesOf({ words }: Batch, alpha: number): Generator<Instance> {
  const view = new DataView(words.buffer, words.byteOffset, words.byteLength);
  const coordinate = (at: number) => view.getFloat32(at, true) * (1 - alpha) + view.getFloat32(at + 8, true) * alpha;
  for (let at = 0; at < view.byteLength; at += 4 * INSTANCE_WORDS) {
    yield { id: view.getFloat64(at, true), x: coordinate(at + 8), y: coordinate(at + 12), facesLeft: view.getInt8(at + 28) < 0 };
  }
}
