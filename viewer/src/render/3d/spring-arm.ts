/** A spring arm (camera collision): keeps the camera out of walls by pulling it toward its target. */

import { Box3, Matrix4, type Mesh, Ray, Raycaster, Vector3 } from "three";
import type { Barrier } from "../../protocol";

/** The camera stays this many metres from a barrier, so that the corners of the near plane stay clear too. */
const MARGIN = 0.22;
/** The arm shortens at once, and extends again by this fraction of the remaining length in a second. */
const RECOVERY = 0.97;

export class SpringArm {
  private readonly boxes: { readonly toLocal: Matrix4; readonly box: Box3 }[];
  /** The arm's current length, as a fraction of its full length. */
  private fraction = 1;
  private targetFraction = 1;
  private movedAt = 0;

  constructor(
    barriers: readonly Barrier[],
    private readonly level?: Mesh,
  ) {
    this.boxes = barriers.map(({ centre, half, heading }) => ({
      toLocal: new Matrix4().makeRotationY(heading).setPosition(...centre).invert(),
      box: new Box3(new Vector3(...half).negate(), new Vector3(...half)).expandByScalar(MARGIN),
    }));
  }

  /** Whether the arm is still extending. */
  get needsRedraw(): boolean {
    return this.fraction < this.targetFraction;
  }

  /** Resets the arm to full length, for a free camera. */
  extend(): void {
    this.fraction = this.targetFraction = 1;
  }

  /** Moves `eye` toward `target` until nothing is between them. `now` is in seconds, or null for no easing. */
  shorten(eye: Vector3, target: Vector3, now: number | null, isCutAway?: (at: Vector3) => boolean): void {
    const [length, hit] = [eye.distanceTo(target), new Vector3()];
    const lineOfSight = new Ray(target, eye.clone().sub(target).normalize());
    const wall = this.level && new Raycaster(target, lineOfSight.direction, 0, length).intersectObject(this.level).find(({ point }) => !isCutAway?.(point));
    this.targetFraction = wall ? Math.max(wall.distance - MARGIN, wall.distance / 2) / length : 1;
    for (const { toLocal, box } of this.boxes) {
      const ray = lineOfSight.clone().applyMatrix4(toLocal);
      // A target that has drifted into the margin is stopped only by the barrier itself.
      const solid = box.containsPoint(ray.origin) ? box.clone().expandByScalar(0.05 - MARGIN) : box;
      if (solid.containsPoint(ray.origin) || !ray.intersectBox(solid, hit)) continue;
      const distance = hit.distanceTo(ray.origin);
      if (!isCutAway?.(lineOfSight.at(distance + MARGIN, hit))) this.targetFraction = Math.min(this.targetFraction, Math.max(distance / length, 0.002));
    }
    const remaining = (this.targetFraction - this.fraction) * (now === null ? 0 : (1 - RECOVERY) ** Math.min(now - this.movedAt, 0.1));
    this.fraction = this.targetFraction - (remaining > 0.002 ? remaining : 0);
    this.movedAt = now ?? 0;
    eye.lerp(target, 1 - this.fraction);
  }
}
