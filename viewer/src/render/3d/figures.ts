/** Keeps a set of meshes in step with the figures of each shot. */

import { type BufferGeometry, Group, Mesh, type Ray, type ShaderMaterial, Sphere, Vector2, type Vector3 } from "three";
import { Detail, type PixelSize } from "./lod";
import { isOutlined, readGeometry } from "./geometry";
import { LAYER, type Materials, MAX_BONES, type Pass } from "./materials";
import { MAX_MORPHS, Morphs } from "./morphs";
import type { Relief } from "./heightfield";
import type { Figure } from "./scene-state";

/** A pose or a shadow may reach this many times as far as the mesh does at rest. */
const SLACK = 1.6;
/** Even the smallest figure can be picked from this far to one side, in radians. */
const FINGER = 0.02;
/** Outlines are left off where a pixel covers more than this many metres. */
const OUTLINED = 0.03;
/** One vertex in so many is enough to find the top of a pose. */
const SAMPLE_EVERY = 13;

interface Shape {
  readonly detail: Detail;
  /** Round the mesh at rest. */
  readonly bounds: Sphere;
  readonly morphs: Morphs | undefined;
  readonly outlined: boolean;
}

/** One figure, with a mesh for each pass. */
class Puppet extends Group {
  /** That of the ground under it, on which its shadow lies. */
  readonly slope = new Vector2();
  private readonly altitude = { value: 0 };
  private readonly bones = { value: new Float32Array(MAX_BONES * 12) };
  private readonly weights = { value: new Float32Array(MAX_MORPHS) };
  private readonly meshes: Record<Pass, Mesh<BufferGeometry, ShaderMaterial>>;

  constructor(
    readonly shape: Shape,
    private readonly materials: Materials,
    private readonly skinned: boolean,
  ) {
    super();
    const own = {
      altitude: this.altitude,
      slope: { value: this.slope },
      ...(skinned && { bones: this.bones }),
      ...(shape.morphs && { ...shape.morphs.uniforms, morphs: this.weights }),
    };
    const mesh = (pass: Pass) => {
      const made = new Mesh(shape.detail.coarsest, materials.body(pass, own));
      made.layers.set(LAYER[pass]);
      this.add(made);
      return made;
    };
    this.meshes = { surface: mesh("surface"), outline: mesh("outline"), shadow: mesh("shadow") };
  }

  pose(figure: Figure, pixelSize: PixelSize): void {
    this.position.set(...figure.position);
    this.rotation.y = figure.heading;
    this.altitude.value = figure.altitude;
    this.bones.value.set(figure.bones);
    this.weights.value.set(figure.morphs.subarray(0, MAX_MORPHS));
    const { detail, outlined } = this.shape;
    const { surface, outline, shadow } = this.meshes;
    const pixel = pixelSize(this.position, detail.radius);
    surface.geometry = outline.geometry = detail.at(pixel);
    // A body takes the shadows of a fixed sun, so it has to cast them with the same shape.
    if (this.materials.shared.sunny.value) shadow.geometry = surface.geometry;
    outline.visible = outlined && pixel < OUTLINED;
  }

  /** How high it reaches above its origin in this pose, judged from a sample of its vertices. */
  height(): number {
    const { position, joints } = this.shape.detail.finest.attributes;
    const bones = this.bones.value;
    let top = 0;
    for (let vertex = 0; vertex < position.count; vertex += SAMPLE_EVERY) {
      const [x, y, z] = [position.getX(vertex), position.getY(vertex), position.getZ(vertex)];
      const up = joints.getX(vertex) * 12 + 1;
      top = Math.max(top, this.skinned ? bones[up] * x + bones[up + 3] * y + bones[up + 6] * z + bones[up + 9] : y);
    }
    return top;
  }

  release(): void {
    for (const { material } of Object.values(this.meshes)) material.dispose();
  }
}

export class Figures extends Group {
  private readonly shapes = new Map<string, Shape>();
  private readonly puppets = new Map<number, Puppet>();
  /** The last to leave, whose shaders are kept. */
  private retired: Puppet[] = [];

  constructor(private readonly materials: Materials) {
    super();
  }

  addMesh(key: string, bytes: Uint8Array): void {
    if (this.shapes.has(key)) return;
    const geometry = readGeometry(bytes);
    const bounds = geometry.boundingSphere?.clone() ?? new Sphere();
    const morphs = Morphs.read(geometry, bytes);
    const detail = new Detail(geometry);
    geometry.boundingSphere?.set(bounds.center, bounds.radius * SLACK);
    this.shapes.set(key, { detail, bounds, morphs, outlined: isOutlined(geometry) });
  }

  dropMesh(key: string): void {
    this.shapes.get(key)?.detail.dispose();
    this.shapes.get(key)?.morphs?.dispose();
    this.shapes.delete(key);
  }

  unload(): void {
    for (const key of this.shapes.keys()) this.dropMesh(key);
    this.show([], () => 0);
  }

  show(figures: readonly Figure[], pixelSize: PixelSize, relief?: Relief): void {
    const gone = new Map(this.puppets);
    this.puppets.clear();
    for (const figure of figures) {
      const shape = this.shapes.get(figure.mesh);
      if (!shape) continue;
      let puppet = gone.get(figure.id);
      if (puppet?.shape === shape) {
        gone.delete(figure.id);
      } else {
        puppet = new Puppet(shape, this.materials, figure.bones.length > 0);
        this.add(puppet);
      }
      puppet.pose(figure, pixelSize);
      if (relief?.isLevel === false) puppet.slope.copy(relief.slope(puppet.position));
      this.puppets.set(figure.id, puppet);
    }
    for (const puppet of gone.values()) puppet.removeFromParent();
    // A shader that nobody holds is compiled afresh, which a body that is only changing should not cause.
    if (gone.size > 0) {
      for (const puppet of this.retired) puppet.release();
      this.retired = [...gone.values()];
    }
  }

  /** The point over a figure's origin that is as high as its top. */
  crown(id: number): Vector3 | undefined {
    const puppet = this.puppets.get(id);
    return puppet?.position.clone().setY(puppet.position.y + puppet.height());
  }

  /** The x, z and radius of a ring round a figure's feet. */
  footprint(id: number): [number, number, number] | undefined {
    const puppet = this.puppets.get(id);
    const box = puppet?.shape.detail.finest.boundingBox;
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
