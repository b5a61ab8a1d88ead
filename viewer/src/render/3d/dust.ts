/** The dust particles of a landing: a ring of small clouds that roll outward and shrink away. */

import { BufferAttribute, InstancedMesh, Matrix4, SphereGeometry } from "three";
import { Finish } from "./geometry";
import type { Materials } from "./materials";
import type { Point3 } from "./scene-state";

const PARTICLES = 18;
const MAX_PUFFS = 32;
const LIFETIME = 0.55;

interface Puff {
  readonly at: Point3;
  readonly size: number;
  readonly start: number;
}

export class Dust extends InstancedMesh {
  private puffs: Puff[] = [];

  constructor(materials: Materials) {
    const particle = new SphereGeometry(1, 10, 7);
    const { count } = particle.getAttribute("position");
    const paint = Float32Array.from({ length: count * 4 }, (_, index) => [1, 0.99, 0.95, 0][index % 4]);
    particle.setAttribute("paint", new BufferAttribute(paint, 4));
    particle.setAttribute("finish", new BufferAttribute(new Float32Array(count).fill(Finish.flat), 1));
    super(particle, materials.body("surface"), PARTICLES * MAX_PUFFS);
    this.frustumCulled = false;
  }

  /** `fall` is the height in metres from which something landed. */
  emit(at: Point3, fall: number, start: number): void {
    const size = Math.min(0.55 + fall * 1.3, 1.3);
    this.puffs = [...this.puffs.slice(1 - MAX_PUFFS), { at, size, start }];
  }

  reset(): void {
    this.puffs = [];
  }

  show(time: number): void {
    this.puffs = this.puffs.filter(({ start }) => time < start + LIFETIME);
    this.count = 0;
    const matrix = new Matrix4();
    for (const { at, size, start } of this.puffs.filter((puff) => time >= puff.start)) {
      const age = (time - start) / LIFETIME;
      for (let particle = 0; particle < PARTICLES; particle++) {
        const jitter = Math.sin(particle * 12.9 + start * 7.1);
        // They come in threes, a large one between two small, so that each has a billowing edge.
        const flank = (particle % 3) - 1;
        const angle = ((particle - flank * 0.4) / PARTICLES) * 2 * Math.PI + start;
        const out = size * (0.2 + (0.28 + 0.04 * jitter) * (1 - (1 - age) ** 3));
        const girth = size * ((flank === 0 ? 0.11 : 0.07) + 0.015 * jitter);
        const radius = girth * Math.min(age * 7, 1) * (1 - age ** 1.5);
        const [x, y, z] = [Math.sin(angle) * out, radius * 0.3 + age * 0.06, Math.cos(angle) * out];
        matrix.makeScale(radius, radius, radius).setPosition(at[0] + x, at[1] + y, at[2] + z);
        this.setMatrixAt(this.count++, matrix);
      }
    }
    this.instanceMatrix.needsUpdate = true;
  }
}
