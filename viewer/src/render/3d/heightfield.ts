/** Samples the terrain's height and slope from the grid of its mesh. */

import { type BufferGeometry, MathUtils, Vector2, Vector3 } from "three";

/** A camera stays this many metres above the ground. */
const CAMERA_CLEARANCE = 0.35;
/** How many points along the camera's line of sight are tested against the terrain. */
const SIGHT_SAMPLES = 24;

export class Heightfield {
  readonly columns: number;
  readonly rows: number;
  private readonly min: Vector3;
  private readonly size: Vector3;

  constructor(readonly grid: BufferGeometry) {
    this.columns = grid.index?.getX(1) ?? 1;
    this.rows = grid.getAttribute("position").count / this.columns;
    this.min = grid.boundingBox?.min ?? new Vector3();
    this.size = grid.boundingBox?.getSize(new Vector3()) ?? new Vector3();
  }

  get isFlat(): boolean {
    return this.size.y === 0;
  }

  /** The height at an x and z, clamped to the edge of the terrain. */
  height(x: number, z: number): number {
    const cell = (fraction: number, count: number) => {
      const along = MathUtils.clamp(fraction, 0, 1) * (count - 1);
      const first = Math.min(Math.floor(along), count - 2);
      return [first, along - first];
    };
    const [column, across] = cell((x - this.min.x) / this.size.x, this.columns);
    const [row, down] = cell((z - this.min.z) / this.size.z, this.rows);
    const points = this.grid.getAttribute("position");
    const line = (first: number) => MathUtils.lerp(points.getY(first), points.getY(first + 1), across);
    const corner = row * this.columns + column;
    return MathUtils.lerp(line(corner), line(corner + this.columns), down);
  }

  /** The gradient: the rise per metre along x and along z. */
  slope({ x, z }: Vector3): Vector2 {
    const rise = (east: number, south: number) => this.height(x + east, z + south) - this.height(x - east, z - south);
    return new Vector2(rise(0.5, 0), rise(0, 0.5));
  }

  /** Adds the ground's height at `target` to both points, and raises `eye` until no hill blocks the view. */
  liftCamera(eye: Vector3, target: Vector3): void {
    const base = this.height(target.x, target.z);
    target.y += base;
    eye.y += base;
    for (let sample = 1; sample <= SIGHT_SAMPLES; sample++) {
      const fraction = sample / SIGHT_SAMPLES;
      const ground = this.height(MathUtils.lerp(target.x, eye.x, fraction), MathUtils.lerp(target.z, eye.z, fraction));
      eye.y = Math.max(eye.y, target.y + (ground - target.y) / fraction + CAMERA_CLEARANCE);
    }
  }
}
