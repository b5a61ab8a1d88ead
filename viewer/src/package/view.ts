/** The interface by which a renderer gets a world's meshes and poses. */

import type { Vector } from "./types.js";

/** One body in one pose. Each matrix is 16 numbers, by columns. */
export interface Figure {
  readonly id: number;
  /** Figures with the same key have the same `parts`. */
  readonly key: string;
  /** From the body's space to the world's. A body stands on its origin and faces +z. */
  readonly transform: Float32Array;
  /** For each bone, the matrix that takes a vertex from rest to this pose. For your own skeleton, the bone's transform from its parent. */
  readonly bones: Float32Array;
  readonly morphWeights: Float32Array;
}

/** Some of a body's triangles, as a skinned mesh of glTF has them. */
export interface MeshPart {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** In sRGB. */
  readonly colours: Uint8Array;
  readonly boneIndices: Uint16Array;
  readonly boneWeights: Float32Array;
  readonly triangles: Uint32Array;
  /** Each one's index among a figure's weights, and what it adds to each position. */
  readonly morphs: readonly { readonly index: number; readonly shifts: Float32Array }[];
}

/** The bones of a person. Its joints are found by their names. */
export interface Skeleton {
  /** Each with its parent's index, and its transform from that parent at rest. */
  readonly bones: readonly { readonly name: string; readonly parent: number | null; readonly rest: readonly number[] }[];
  /** Takes the bones with no parent to the character's own space, which is in metres with its feet at the origin. */
  readonly placing: readonly number[];
  /** The bones that would not be guessed, as in `{ leftUpperArm: "Bone.012" }`. */
  readonly joints?: Readonly<Record<string, string>>;
}

/** Builds each body when it is first seen, a few in each call, and gives it gait, clips, gaze and blinks. */
export interface View {
  /** Those within `range` of a camera at `eye`, as of this frame. Call it once in each. */
  figures(eye: Readonly<Vector>, range: number, except?: readonly number[]): Figure[];
  /** The mesh of one of the last `figures`. */
  parts(id: number): MeshPart[];
  /** Has a being posed on your own skeleton, in place of any body that it has. Null ends that. */
  setSkeleton(id: number, skeleton: Skeleton | null): void;
}
