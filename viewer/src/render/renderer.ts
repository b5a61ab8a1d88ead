/** What the page needs of whatever draws a world, and which one draws which. */

import type { Effects } from "../effects";
import type { Received } from "../frame";
import type { Spot } from "../gestures";
import type { Moment } from "../playback";
import type { Orbit, Space } from "../protocol";
import { FlatRenderer } from "./2d/renderer";
import { SolidRenderer } from "./3d/renderer";

export interface Picture {
  readonly moment: Moment;
  readonly orbit: Orbit;
  readonly fieldOfView: number;
  /** Whether the person asks for reduced motion. */
  readonly calm: boolean;
  readonly effects: Effects;
}

export interface Renderer {
  /** Whether the last picture would now be drawn differently. */
  readonly isMoving?: boolean;
  /** Gets every frame once, in order, as it arrives. One with a page begins a new world. */
  receive(frame: Received): void;
  /** The canvas can be copied straight afterwards. */
  draw(picture: Picture): void;
  resize(width: number, height: number, pixelRatio: number): void;
  /** The id of whatever is drawn there. */
  pick(at: Spot): number | null;
  /** The place in the world that is drawn there. */
  place(at: Spot): [number, number, number] | null;
  /** Gives back what it holds besides the canvas. */
  dispose?(): void;
}

/** Each throws if the browser cannot run it. */
export const RENDERERS: Record<Space, new (canvas: HTMLCanvasElement) => Renderer> = {
  solid: SolidRenderer,
  flat: FlatRenderer,
};
