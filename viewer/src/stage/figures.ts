/** Keeps a set of meshes in step with the figures of each shot. */

import { type BufferGeometry, Group, Mesh, type Ray, type ShaderMaterial, Sphere } from "three";
import { readGeometry } from "./geometry";
import { LAYER, type Materials, MAX_BONES, PASSES } from "./materials";
import type { Figure } from "./shot";

/** A pose or a shadow may reach this many times as far as the mesh does at rest. */
const SLACK = 1.6;
/** Even the smallest figure can be picked from this far to one side, in radians. */
const FINGER = 0.02;

interface Shape {
  readonly geometry: BufferGeometry;
  /** Round the mesh at rest. */
  readonly bounds: Sphere;
}

/** One figure, with a mesh for each pass. */
class Puppet extends Group {
  private readonly altitude = { value: 0 };
  private readonly bones = { value: new Float32Array(MAX_BONES * 12) };
  private readonly materials: ShaderMaterial[] = [];

  constructor(
    readonly shape: Shape,
    materials: Materials,
    skinned: boolean,
  ) {
    super();
    const own = { altitude: this.altitude, ...(skinned && { bones: this.bones }) };
    for (const pass of PASSES) {
      const mesh = new Mesh(shape.geometry, materials.body(pass, own));
      mesh.layers.set(LAYER[pass]);
      this.materials.push(mesh.material);
      this.add(mesh);
    }
  }

  pose(figure: Figure): void {
    this.position.set(...figure.position);
    this.rotation.y = figure.heading;
    this.altitude.value = figure.altitude;
    this.bones.value.set(figure.bones);
  }

  release(): void {
    this.removeFromParent();
    for (const material of this.materials) material.dispose();
  }
}

export class Figures extends Group {
  private readonly shapes = new Map<string, Shape>();
  private readonly puppets = new Map<number, Puppet>();

  constructor(private readonly materials: Materials) {
    super();
  }

  addMesh(key: string, bytes: Uint8Array): void {
    if (this.shapes.has(key)) return;
    const geometry = readGeometry(bytes);
    const bounds = geometry.boundingSphere?.clone() ?? new Sphere();
    geometry.boundingSphere = new Sphere(bounds.center, bounds.radius * SLACK);
    this.shapes.set(key, { geometry, bounds });
  }

  dropMesh(key: string): void {
    this.shapes.get(key)?.geometry.dispose();
    this.shapes.delete(key);
  }

  unload(): void {
    for (const key of this.shapes.keys()) this.dropMesh(key);
    this.show([]);
  }

  show(figures: readonly Figure[]): void {
    const gone = new Set(this.puppets.values());
    this.shown(figures).forEach((puppet) => gone.delete(puppet));
    for (const [id, puppet] of this.puppets) if (gone.has(puppet)) this.puppets.delete(id);
    for (const puppet of gone) puppet.release();
  }

  private shown(figures: readonly Figure[]): Puppet[] {
    return figures.flatMap((figure) => {
      const shape = this.shapes.get(figure.mesh);
      if (!shape) return [];
      let puppet = this.puppets.get(figure.id);
      if (puppet?.shape !== shape) {
        puppet = new Puppet(shape, this.materials, figure.bones.length > 0);
        this.puppets.set(figure.id, puppet);
        this.add(puppet);
      }
      puppet.pose(figure);
      return puppet;
    });
  }

  /** The x, z and radius of a ring round a figure's feet. */
  footprint(id: number): [number, number, number] | undefined {
    const puppet = this.puppets.get(id);
    const box = puppet?.shape.geometry.boundingBox;
    if (!puppet || !box) return undefined;
    const reach = (box.max.x - box.min.x + box.max.z - box.min.z) / 4;
    return [puppet.position.x, puppet.position.z, reach + 0.17];
  }

  /** Of the figures that a ray passes through, the one whose middle it passes nearest. */
  pick(ray: Ray): number | null {
    let best: { id: number | null; miss: number } = { id: null, miss: Infinity };
    for (const [id, puppet] of this.puppets) {
      const { center, radius } = puppet.shape.bounds.clone().applyMatrix4(puppet.matrixWorld);
      const miss = ray.distanceToPoint(center);
      const reach = Math.max(radius, FINGER * center.distanceTo(ray.origin));
      if (miss < reach && miss < best.miss) best = { id, miss };
    }
    return best.id;
  }
}
