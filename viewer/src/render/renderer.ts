/** What the page needs of whatever draws a world, and which one draws which. */

import type { Effects } from "../effects";
import type { DecodedFrame } from "../frame";
import type { ScreenPoint } from "../gestures";
import type { FramePair } from "../playback";
import type { Orbit, Space } from "../protocol";
import { Renderer2D } from "./2d/renderer";
import { Renderer3D } from "./3d/renderer";

export interface RenderParams {
  readonly framePair: FramePair;
  readonly orbit: Orbit;
  readonly fieldOfView: number;
  /** Whether the person asks for reduced motion. */
  readonly reducedMotion: boolean;
  readonly effects: Effects;
}

export interface Renderer {
  /** Whether the last picture would now be drawn differently. */
  readonly needsRedraw?: boolean;
  /** Gets every frame once, in order, as it arrives. One with a page begins a new world. */
  receive(frame: DecodedFrame): void;
  /** The canvas can be copied straight afterwards. */
  draw(params: RenderParams): void;
  resize(width: number, height: number, pixelRatio: number): void;
  /** The id of whatever is drawn there. */
  pick(at: ScreenPoint): number | null;
  /** The place in the world that is drawn there. */
  place(at: ScreenPoint): [number, number, number] | null;
  /** Gives back what it holds besides the canvas. */
  dispose?(): void;
}

/** Each throws if the browser cannot run it. */
export const RENDERERS: Record<Space, new (canvas: HTMLCanvasElement) => Renderer> = {
  solid: Renderer3D,
  flat: Renderer2D,
};
