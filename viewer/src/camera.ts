/** The orbit camera. It follows the host's camera, but applies the user's moves at once, without waiting for the host. */

import { MathUtils } from "three";
import { lerp, lerpAngle, lerpPoint, type FramePair } from "./playback";
import type { Control, Orbit, Page } from "./protocol";

const PITCH_RANGE = [0.06, 1.5] as const;
/** Radians of rotation for a drag of one viewport height. */
const TURN_RATE = 3.2;
/** Milliseconds between camera messages, so that a fast display stays within the host's rate limit. */
const SEND_INTERVAL = 30;

export class CameraControl {
  orbit: Orbit = { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 1 };
  fieldOfView = 1;
  /** Whether the local orbit overrides the host's, until the host has acknowledged it. */
  private overridden = false;
  private panned = false;
  /** Whether the camera is attached to the player's body, which disables panning. */
  private attached = false;
  private serial = 0;
  private unsent = false;
  private sentAt = 0;

  constructor(private readonly page: Page) {}

  /** Orbits by a drag, in viewport heights with y downward. A 2D world pans instead. */
  turn(right: number, down: number): void {
    if (this.page.space === "flat") return this.pan(right, down);
    const { yaw, pitch } = this.orbit;
    this.override({ yaw: yaw - right * TURN_RATE, pitch: MathUtils.clamp(pitch + down * TURN_RATE * 0.6, ...PITCH_RANGE) });
  }

  /** Pans by a drag, in viewport heights. */
  pan(right: number, down: number): void {
    const { target, yaw, pitch, distance } = this.orbit;
    const [x, y, z] = target;
    if (this.attached) return;
    this.panned = true;
    if (this.page.space === "flat") {
      return this.override({ target: [x - right * distance, y - down * distance, z] });
    }
    const height = 2 * distance * Math.tan(this.fieldOfView / 2);
    const [across, along] = [right * height, (down * height) / Math.max(Math.sin(pitch), 0.35)];
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    this.override({ target: [x - across * cos - along * sin, y, z + across * sin - along * cos] });
  }

  /** A factor above 1 zooms out. */
  zoom(factor: number): void {
    this.override({ distance: MathUtils.clamp(this.orbit.distance * factor, ...this.page.zoom) });
  }

  /** Updates the orbit for this display frame. Returns a camera change to send to the host, if one is due. */
  update({ from, to, alpha }: FramePair): Control | null {
    const [start, end] = [from.camera.cuts === to.camera.cuts ? from.camera : to.camera, to.camera];
    const target = lerpPoint(start.orbit.target, end.orbit.target, alpha);
    this.fieldOfView = end.field_of_view;
    this.attached = end.operator === "visitor";
    if (this.attached || (end.operator === "follower" && !this.panned)) this.orbit = { ...this.orbit, target };
    if (this.unsent) {
      if (performance.now() - this.sentAt < SEND_INTERVAL) return null;
      [this.unsent, this.sentAt] = [false, performance.now()];
      return { take: { orbit: this.orbit, pans: this.panned, serial: ++this.serial } };
    }
    if (start.heard === this.serial) this.overridden = this.panned = false;
    if (!this.overridden) {
      this.orbit = {
        target,
        yaw: lerpAngle(start.orbit.yaw, end.orbit.yaw, alpha),
        pitch: lerp(start.orbit.pitch, end.orbit.pitch, alpha),
        distance: lerp(start.orbit.distance, end.orbit.distance, alpha),
      };
    }
    return null;
  }

  private override(change: Partial<Orbit>): void {
    this.orbit = { ...this.orbit, ...change };
    this.overridden = this.unsent = true;
  }
}
