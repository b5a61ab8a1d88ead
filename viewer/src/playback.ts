/** The jitter buffer: plays frames back slightly late, so that there are always two to interpolate between. */

import { MathUtils } from "three";
import type { DecodedFrame } from "./frame";

/** The two frames on either side of the playback time. */
export interface FramePair {
  readonly from: DecodedFrame;
  readonly to: DecodedFrame;
  /** The interpolation factor, from 0 at `from` to 1 at `to`. */
  readonly alpha: number;
}

/** When playback is this many seconds behind, it jumps ahead instead of speeding up. */
const MAX_LAG = 0.6;

export class Playback {
  private frames: DecodedFrame[] = [];
  /** The playback time, on the same clock as `Frame.clock`. */
  private clock = 0;
  /** A moving average of the seconds between frames. */
  private frameInterval = 1 / 30;

  add(frame: DecodedFrame): void {
    if (frame.page) this.frames = [];
    const last = this.frames.at(-1);
    if (last) this.frameInterval += (Math.min(frame.clock - last.clock, 0.25) - this.frameInterval) * 0.1;
    else this.clock = frame.clock;
    this.frames = [...this.frames.filter(({ clock }) => frame.clock - clock < 1), frame];
  }

  /** Advances playback by `seconds`. Returns null until the first frame has arrived. */
  advance(seconds: number): FramePair | null {
    const newest = this.frames.at(-1);
    if (!newest) return null;
    // Adjusting the playback rate, and not the position, hides network jitter.
    const behind = newest.clock - (1.5 * this.frameInterval + 0.015) - this.clock;
    const rate = 1 + MathUtils.clamp(2 * behind, -0.3, 1);
    this.clock += behind > MAX_LAG ? behind : seconds * rate;
    this.clock = Math.min(this.clock, newest.clock);

    while (this.frames.length > 1 && this.frames[1].clock <= this.clock) this.frames.shift();
    const [from, to = from] = this.frames;
    const alpha = from === to ? 1 : (this.clock - from.clock) / (to.clock - from.clock);
    return { from, to, alpha: Math.max(alpha, 0) };
  }
}

export function lerp(from: number, to: number, alpha: number): number {
  return from + (to - from) * alpha;
}

/** Goes the short way round. */
export function lerpAngle(from: number, to: number, alpha: number): number {
  return from + Math.atan2(Math.sin(to - from), Math.cos(to - from)) * alpha;
}

export function lerpPoint(
  from: readonly number[],
  to: readonly number[],
  alpha: number,
): [number, number, number] {
  return [lerp(from[0], to[0], alpha), lerp(from[1], to[1], alpha), lerp(from[2], to[2], alpha)];
}
