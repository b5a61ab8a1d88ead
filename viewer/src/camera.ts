/** Shows the host's camera or, with no wait for the host, the one that the viewer has moved. */

import { blend, blendAngle, blendPoint, type Moment } from "./playback";
import type { Control, Orbit, Page } from "./protocol";

const PITCH = [0.06, 1.5] as const;
/** Radians for a drag across the picture's height. */
const TURN = 3.2;
/** Milliseconds, so that a fast display stays within the host's limit on messages. */
const SEND_EVERY = 30;

function clamp(value: number, [least, most]: readonly [number, number]): number {
  return Math.max(least, Math.min(value, most));
}

export class CameraControl {
  orbit: Orbit = { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 1 };
  fieldOfView = 1;
  /** Whether the viewer's orbit stands in for the host's. */
  private held = false;
  private panned = false;
  /** Whether it is on the person's own body, from which it cannot be panned away. */
  private tethered = false;
  private serial = 0;
  private unsent = false;
  private sentAt = 0;

  constructor(private readonly page: Page) {}

  /** A drag, in heights of the picture, with y downward. A flat world has no other side to see. */
  turn(right: number, down: number): void {
    if (this.page.space === "flat") return this.pan(right, down);
    const { yaw, pitch } = this.orbit;
    this.take({ yaw: yaw - right * TURN, pitch: clamp(pitch + down * TURN * 0.6, PITCH) });
  }

  /** Drags the ground along, in heights of the picture. */
  pan(right: number, down: number): void {
    const { target, yaw, pitch, distance } = this.orbit;
    const [x, y, z] = target;
    if (this.tethered) return;
    this.panned = true;
    if (this.page.space === "flat") {
      return this.take({ target: [x - right * distance, y - down * distance, z] });
    }
    const height = 2 * distance * Math.tan(this.fieldOfView / 2);
    const [across, along] = [right * height, (down * height) / Math.max(Math.sin(pitch), 0.35)];
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    this.take({ target: [x - across * cos - along * sin, y, z + across * sin - along * cos] });
  }

  /** Above 1 moves away. */
  zoom(factor: number): void {
    this.take({ distance: clamp(this.orbit.distance * factor, this.page.zoom) });
  }

  /** Brings the orbit up to date, and gives what the host has yet to be told. */
  update({ from, to, share }: Moment): Control | null {
    const [start, end] = [from.camera.cuts === to.camera.cuts ? from.camera : to.camera, to.camera];
    const target = blendPoint(start.orbit.target, end.orbit.target, share);
    this.fieldOfView = end.field_of_view;
    this.tethered = end.operator === "visitor";
    if (this.tethered || (end.operator === "follower" && !this.panned)) this.orbit = { ...this.orbit, target };
    if (this.unsent) {
      if (performance.now() - this.sentAt < SEND_EVERY) return null;
      [this.unsent, this.sentAt] = [false, performance.now()];
      return { take: { orbit: this.orbit, pans: this.panned, serial: ++this.serial } };
    }
    if (start.heard === this.serial) this.held = this.panned = false;
    if (!this.held) {
      this.orbit = {
        target,
        yaw: blendAngle(start.orbit.yaw, end.orbit.yaw, share),
        pitch: blend(start.orbit.pitch, end.orbit.pitch, share),
        distance: blend(start.orbit.distance, end.orbit.distance, share),
      };
    }
    return null;
  }

  private take(change: Partial<Orbit>): void {
    this.orbit = { ...this.orbit, ...change };
    this.held = this.unsent = true;
  }
}
