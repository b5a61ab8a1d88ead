/** Draws footprints as decals that fade. */

import { InstancedBufferAttribute, InstancedMesh, Matrix4, PlaneGeometry, Quaternion, Vector3 } from "three";
import type { Footfall, Surface } from "../../protocol";
import type { Ground } from "./ground";
import type { Materials } from "./materials";
import fragment from "./shaders/footprint.frag?raw";
import vertex from "./shaders/footprint.vert?raw";

const MAX_FOOTPRINTS = 512;
/** A footprint's lifetime, in simulated seconds. */
const LIFE = 14;
/** The opacity of a new footprint on each surface. */
const DARKNESS: Record<Surface | "grass", number> = { grass: 0.3, earth: 0.4, gravel: 0.3, flags: 0.14, boards: 0.1 };
/** Metres above the ground's mesh. */
const LIFT = 0.012;
const UP = new Vector3(0, 1, 0);

export class Footprints extends InstancedMesh {
  /** Each footprint's creation time and darkness. */
  private readonly marks = new InstancedBufferAttribute(new Float32Array(MAX_FOOTPRINTS * 2), 2);
  private readonly now;
  private total = 0;

  constructor(materials: Materials) {
    const now = { value: 0 };
    const settings = { transparent: true, depthWrite: false, defines: { LIFE: LIFE.toFixed(1) } };
    super(new PlaneGeometry(0.46, 1.05).rotateX(-Math.PI / 2), materials.make(vertex, fragment, { now }, settings), MAX_FOOTPRINTS);
    this.geometry.setAttribute("mark", this.marks);
    this.now = now;
    this.frustumCulled = false;
    this.reset();
  }

  stamp({ at, heading, length }: Footfall, time: number, ground: Ground): void {
    const place = new Vector3(...at);
    place.y = Math.max(place.y, ground.heightfield.height(place.x, place.z)) + LIFT;
    const slope = ground.heightfield.slope(place);
    const rotation = new Quaternion().setFromUnitVectors(UP, new Vector3(-slope.x, 1, -slope.y).normalize());
    rotation.multiply(new Quaternion().setFromAxisAngle(UP, heading));
    const index = this.total++ % MAX_FOOTPRINTS;
    this.setMatrixAt(index, new Matrix4().compose(place, rotation, new Vector3().setScalar(length)));
    this.marks.setXY(index, time, DARKNESS[ground.surface(place.x, place.z) ?? "grass"]);
    this.count = Math.min(this.total, MAX_FOOTPRINTS);
    this.marks.needsUpdate = this.instanceMatrix.needsUpdate = true;
  }

  reset(): void {
    this.count = this.total = 0;
  }

  show(time: number, wanted: boolean): void {
    this.now.value = time;
    this.visible = wanted && this.count > 0;
  }
}
