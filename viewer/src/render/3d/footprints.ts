/** The marks that feet leave on the ground, which fade. */

import { InstancedBufferAttribute, InstancedMesh, Matrix4, PlaneGeometry, Quaternion, Vector3 } from "three";
import type { Footfall, Surface } from "../../protocol";
import type { Ground } from "./ground";
import type { Materials } from "./materials";
import fragment from "./shaders/footprint.frag?raw";
import vertex from "./shaders/footprint.vert?raw";

const MOST = 512;
/** In the world's seconds. */
const LIFE = 14;
/** How dark a new one is. */
const DEPTH: Record<Surface | "grass", number> = { grass: 0.3, earth: 0.4, gravel: 0.3, flags: 0.14, boards: 0.1 };
/** Metres above the ground's mesh. */
const LIFT = 0.012;
const UP = new Vector3(0, 1, 0);

export class Footprints extends InstancedMesh {
  /** Each one's time and depth. */
  private readonly marks = new InstancedBufferAttribute(new Float32Array(MOST * 2), 2);
  private readonly now;
  private made = 0;

  constructor(materials: Materials) {
    const now = { value: 0 };
    const settings = { transparent: true, depthWrite: false, defines: { LIFE: LIFE.toFixed(1) } };
    super(new PlaneGeometry(0.46, 1.05).rotateX(-Math.PI / 2), materials.make(vertex, fragment, { now }, settings), MOST);
    this.geometry.setAttribute("mark", this.marks);
    this.now = now;
    this.frustumCulled = false;
    this.erase();
  }

  press({ at, heading, length }: Footfall, time: number, ground: Ground): void {
    const place = new Vector3(...at);
    place.y = Math.max(place.y, ground.relief.height(place.x, place.z)) + LIFT;
    const slope = ground.relief.slope(place);
    const turn = new Quaternion().setFromUnitVectors(UP, new Vector3(-slope.x, 1, -slope.y).normalize());
    turn.multiply(new Quaternion().setFromAxisAngle(UP, heading));
    const index = this.made++ % MOST;
    this.setMatrixAt(index, new Matrix4().compose(place, turn, new Vector3().setScalar(length)));
    this.marks.setXY(index, time, DEPTH[ground.surface(place.x, place.z) ?? "grass"]);
    this.count = Math.min(this.made, MOST);
    this.marks.needsUpdate = this.instanceMatrix.needsUpdate = true;
  }

  erase(): void {
    this.count = this.made = 0;
  }

  show(time: number, wanted: boolean): void {
    this.now.value = time;
    this.visible = wanted && this.count > 0;
  }
}
