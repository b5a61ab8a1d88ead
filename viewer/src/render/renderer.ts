/** The interface that the 2D and 3D renderers implement, and the choice between them. */

import type { Effects } from "../effects";
import type { DecodedFrame } from "../frame";
import type { ScreenPoint } from "../gestures";
import type { FramePair } from "../playback";
import type { Bubble, Orbit, Space } from "../protocol";
import type { Area } from "../safe-area";
import { Renderer2D } from "./2d/renderer";
import { Renderer3D } from "./3d/renderer";

export interface RenderParams {
  readonly framePair: FramePair;
  readonly orbit: Orbit;
  readonly fieldOfView: number;
  /** The part of the canvas that the camera frames. The picture goes on beyond it. */
  readonly area: Area;
  /** Whether the user prefers reduced motion. */
  readonly reducedMotion: boolean;
  readonly effects: Effects;
}

export interface Renderer {
  /** Whether the same `RenderParams` would now be drawn differently. */
  readonly needsRedraw?: boolean;
  /** Whether part of the picture is still to come. */
  readonly isLoading?: boolean;
  /** Called once for every frame, in order, as it arrives. A frame with a `page` starts a new world. */
  receive(frame: DecodedFrame): void;
  /** Draws synchronously, so the canvas can be copied straight afterwards. */
  draw(params: RenderParams): void;
  resize(width: number, height: number, pixelRatio: number): void;
  /** The id of the being or thing drawn at this point. */
  pick(at: ScreenPoint): number | null;
  /** The world position drawn at this point. */
  place(at: ScreenPoint): [number, number, number] | null;
  /** The point that a speech bubble stands on, if its speaker is drawn. */
  anchor(bubble: Bubble): ScreenPoint | null;
  /** Frees its resources, other than the canvas. */
  dispose?(): void;
}

/** Each constructor throws if the browser has no WebGL 2. */
export const RENDERERS: Record<Space, new (canvas: HTMLCanvasElement) => Renderer> = {
  solid: Renderer3D,
  flat: Renderer2D,
};
