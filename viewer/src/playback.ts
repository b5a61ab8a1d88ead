/** Plays frames back a little late, so that the display always has two to blend. */

import type { Received } from "./frame";

/** A point in time between two frames. */
export interface Moment {
  readonly from: Received;
  readonly to: Received;
  /** From 0 at `from` to 1 at `to`. */
  readonly share: number;
}

/** Seconds behind the newest frame at which catching up gives way to a jump. */
const TOO_LATE = 0.6;

export class Playback {
  private frames: Received[] = [];
  /** The moment on screen, on the frames' clock. */
  private clock = 0;
  /** The usual time between frames. */
  private gap = 1 / 30;

  add(frame: Received): void {
    if (frame.page) this.frames = [];
    const last = this.frames.at(-1);
    if (last) this.gap += (Math.min(frame.clock - last.clock, 0.25) - this.gap) * 0.1;
    else this.clock = frame.clock;
    this.frames = [...this.frames.filter(({ clock }) => frame.clock - clock < 1), frame];
  }

  /** Lets `seconds` pass. Before the first frame there is no moment. */
  advance(seconds: number): Moment | null {
    const newest = this.frames.at(-1);
    if (!newest) return null;
    // Nudging the rate, and never the position, hides uneven arrivals.
    const behind = newest.clock - (1.5 * this.gap + 0.015) - this.clock;
    const rate = 1 + Math.max(-0.3, Math.min(2 * behind, 1));
    this.clock += behind > TOO_LATE ? behind : seconds * rate;
    this.clock = Math.min(this.clock, newest.clock);

    while (this.frames.length > 1 && this.frames[1].clock <= this.clock) this.frames.shift();
    const [from, to = from] = this.frames;
    const share = from === to ? 1 : (this.clock - from.clock) / (to.clock - from.clock);
    return { from, to, share: Math.max(share, 0) };
  }
}

export function blend(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** Goes the short way round. */
export function blendAngle(from: number, to: number, share: number): number {
  return from + Math.atan2(Math.sin(to - from), Math.cos(to - from)) * share;
}

export function blendPoint(
  from: readonly number[],
  to: readonly number[],
  share: number,
): [number, number, number] {
  return [blend(from[0], to[0], share), blend(from[1], to[1], share), blend(from[2], to[2], share)];
}
