/** Decodes a 2D world's `Frame.bodies` into one batch of instances for each sprite. */

/** 32-bit words per instance. */
export const INSTANCE_WORDS = 8;
/** The id that marks an instance as scenery. */
const SCENERY = -2;

export interface Batch {
  /** The sprite's hash, in hex. */
  readonly sprite: string;
  readonly count: number;
  readonly isScenery: boolean;
  /** The instance data, in the layout that `instance.glsl` reads. */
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

/** Yields each instance, interpolated by `alpha` from its position in the previous frame. */
export function* instancesOf({ words }: Batch, alpha: number): Generator<Instance> {
  const view = new DataView(words.buffer, words.byteOffset, words.byteLength);
  const coordinate = (at: number) => view.getFloat32(at, true) * (1 - alpha) + view.getFloat32(at + 8, true) * alpha;
  for (let at = 0; at < view.byteLength; at += 4 * INSTANCE_WORDS) {
    yield { id: view.getFloat64(at, true), x: coordinate(at + 8), y: coordinate(at + 12), facesLeft: view.getInt8(at + 28) < 0 };
  }
}
