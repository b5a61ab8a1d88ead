/** The state that `Scene3D` draws in one display frame. Lengths are in metres, and y is up. */

import type { Area } from "../../safe-area";
import type { Quaternion } from "three";
import type { Effects } from "../../effects";
import type { Cutaway, Frame, Operator } from "../../protocol";

export type Point3 = readonly [x: number, y: number, z: number];

/** One being or thing. */
export interface Figure {
  readonly id: number;
  /** The key given to `Scene3D.addMesh`. A figure whose mesh has not arrived is left out. */
  readonly mesh: string;
  readonly position: Point3;
  /** Its rotation about +y, in radians: it faces (sin, 0, cos) of this. */
  readonly heading: number;
  /** Any rotation within that, as when it is held. */
  readonly tilt?: Quaternion;
  /** Its height above the ground, on which its shadow falls. */
  readonly altitude: number;
  /** The weight of each of its mesh's morph targets, from 0 to 1. */
  readonly morphs: Float32Array;
  /** Twelve numbers for each bone: the x, y and z axes and the translation of its matrix. */
  readonly bones: Float32Array;
}

/** The y of `eye` and `target` is relative to the ground at the target. The scene lifts the eye clear of any hill. */
export interface CameraPose {
  readonly eye: Point3;
  readonly target: Point3;
  /** The vertical field of view, in radians. */
  readonly fieldOfView: number;
  /** The part of the canvas that has that field of view, if not all of it. */
  readonly area?: Area;
  /** Who moves it. With nobody, it stays exactly where it is put. */
  readonly operator?: Operator;
  readonly cutaway?: Cutaway | null;
}

export interface SceneState {
  /** The world's time in seconds. Wind, water and dust follow it, so they stop in a pause. */
  readonly time: number;
  readonly camera: CameraPose;
  readonly figures: readonly Figure[];
  readonly emotes: Frame["emotes"];
  readonly lighting?: Frame["lighting"];
  /** The figure that gets the selection ring. */
  readonly selected: number | null;
  /** Turns off wind, ripples and dust. */
  readonly reducedMotion: boolean;
  readonly effects: Effects;
}
