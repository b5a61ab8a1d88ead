/** Decodes the delta-compressed poses in a 3D world's `Frame.bodies`. Core's `view/figures.rs` describes the format. */

import { Matrix4, Quaternion, Vector3 } from "three";
import type { Figure } from "./scene-state";

const LENGTH_SCALE = 2048;
const FRACTION_SCALE = 4096;
/** Where the tilt and the count of morph targets are in a figure's numbers. */
const TILT_INDEX = 7;
const MORPH_COUNT_INDEX = 11;
/** How many numbers a bone has, and the index at which each of its parts starts. */
const BONE = { size: 20, offset: 4, strain: 7, parent: 16, joint: 17 } as const;

/** A sanity limit, above what a figure with the most bones and morph targets needs. */
const MAX_NUMBERS = 32768;

function readBones(numbers: Int32Array): Float32Array {
  const bones = new Float32Array((12 * numbers.length) / BONE.size);
  const [matrices, turns]: [Matrix4[], Quaternion[]] = [[], []];
  for (let at = 0; at < numbers.length; at += BONE.size) {
    const length = (start: number) => new Vector3().fromArray(numbers, at + start).divideScalar(LENGTH_SCALE);
    const [joint, parent] = [length(BONE.joint), numbers[at + BONE.parent] - 1];
    const turn = new Quaternion().fromArray(numbers, at).normalize();
    turns.push(parent < 0 ? turn : turn.premultiply(turns[parent]));
    const matrix = new Matrix4().makeRotationFromQuaternion(turn);
    for (let i = 0; i < 9; i++) matrix.elements[i + Math.floor(i / 3)] += numbers[at + BONE.strain + i] / FRACTION_SCALE;
    const jointPosition = parent < 0 ? joint.clone() : joint.clone().applyMatrix4(matrices[parent]);
    matrix.setPosition(jointPosition.add(length(BONE.offset)).sub(joint.applyMatrix4(matrix)));
    for (let i = 0; i < 12; i++) bones[12 * matrices.length + i] = matrix.elements[i + Math.floor(i / 3)];
    matrices.push(matrix);
  }
  return bones;
}

function unpack(id: number, numbers: Int32Array): Figure {
  const [low, high, x, y, z, heading, altitude] = numbers;
  const morphs = numbers[MORPH_COUNT_INDEX];
  return {
    id,
    mesh: ((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0)).toString(16),
    position: [x / LENGTH_SCALE, y / LENGTH_SCALE, z / LENGTH_SCALE],
    heading: heading / FRACTION_SCALE,
    tilt: new Quaternion().fromArray(numbers, TILT_INDEX).normalize(),
    altitude: altitude / LENGTH_SCALE,
    morphs: Float32Array.from(numbers.subarray(MORPH_COUNT_INDEX + 1, MORPH_COUNT_INDEX + 1 + morphs), (weight) => weight / 255),
    bones: readBones(numbers.subarray(MORPH_COUNT_INDEX + 1 + morphs)),
  };
}

/** Each frame is a delta from the one before, so it must be given every frame, in order. */
export class FigureReader {
  private previous = new Map<number, Int32Array>();

  read(bytes: Uint8Array): Map<number, Figure> {
    let at = 0;
    const readVarint = () => {
      let number = 0;
      for (let scale = 1; ; scale *= 128) {
        const byte = bytes[at++];
        number += (byte & 127) * scale;
        if (!(byte & 128)) return number;
      }
    };
    const [before, figures] = [this.previous, new Map<number, Figure>()];
    this.previous = new Map();
    while (at < bytes.length) {
      const [id, count] = [readVarint(), readVarint()];
      if (!(count <= MAX_NUMBERS)) throw new RangeError("a figure of the frame is damaged");
      const known = before.get(id);
      const numbers = known?.length === count ? known : new Int32Array(count);
      for (let index = 0; index < count && at < bytes.length; ) {
        const token = readVarint();
        const half = Math.floor(token / 2);
        if (token % 2) index += half;
        else numbers[index++] += (half >>> 1) ^ -(half & 1);
      }
      this.previous.set(id, numbers);
      figures.set(id, unpack(id, numbers));
    }
    return figures;
  }
}
