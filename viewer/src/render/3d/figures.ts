/** Keeps a posed mesh in the scene for each figure (a being or a thing), and caches the geometry that they share. */

import { Box3, type BufferGeometry, Group, Mesh, type Ray, type ShaderMaterial, Sphere, Vector2, Vector3 } from "three";
import type { DrawnModel, MeshModels } from "../../protocol";
import type { PosedModel } from "./models/models";
import { MeshLods, type PixelSize } from "./lod";
import { isOutlined, readGeometry } from "./geometry";
import { LAYER, type Materials, MAX_BONES, type Pass } from "./materials";
import { MAX_MORPHS, Morphs } from "./morphs";
import type { Heightfield } from "./heightfield";
import type { Figure } from "./scene-state";

/** The culling sphere is this much larger than the rest pose's, to leave room for poses and shadows. */
const BOUNDS_SCALE = 1.6;
/** Even the smallest figure can be picked within this many radians. */
const MIN_PICK_ANGLE = 0.02;
/** Outlines are left off where a pixel covers more than this many metres. */
const MAX_OUTLINE_PIXEL_SIZE = 0.03;
/** Sampling every nth vertex is enough to find the top of a pose. */
const SAMPLE_EVERY = 13;
/** In metres: the room that a camera leaves round and above a being, and the greatest radius of one. */
const DOME = { around: 0.55, above: 0.3, widest: 0.74 };

interface MeshAsset {
  readonly lods: MeshLods;
  /** The bounding sphere of the rest pose. */
  readonly bounds: Sphere;
  readonly box: Box3;
  /** The artists' files that are drawn beside its own triangles. */
  readonly models: readonly DrawnModel[];
  readonly morphs: Morphs | undefined;
  readonly outlined: boolean;
}

/** One figure, with a mesh for each pass. */
class FigureMesh extends Group {
  /** The slope of the ground under the figure, onto which its planar shadow is projected. */
  readonly slope = new Vector2();
  private readonly altitude = { value: 0 };
  private readonly bones = { value: new Float32Array(MAX_BONES * 12) };
  private readonly weights = { value: new Float32Array(MAX_MORPHS) };
  private readonly meshes: Record<Pass, Mesh<BufferGeometry, ShaderMaterial>>;

  constructor(
    readonly asset: MeshAsset,
    private readonly materials: Materials,
    private readonly skinned: boolean,
  ) {
    super();
    const ownUniforms = {
      altitude: this.altitude,
      slope: { value: this.slope },
      ...(skinned && { bones: this.bones }),
      ...(asset.morphs && { ...asset.morphs.uniforms, morphs: this.weights }),
    };
    const mesh = (pass: Pass) => {
      const created = new Mesh(asset.lods.coarsest, materials.body(pass, ownUniforms));
      created.layers.set(LAYER[pass]);
      if (asset.lods.finest.index?.count) this.add(created);
      return created;
    };
    this.meshes = { surface: mesh("surface"), outline: mesh("outline"), shadow: mesh("shadow") };
  }

  pose(figure: Figure, pixelSize: PixelSize): void {
    this.position.set(...figure.position);
    this.rotation.set(0, figure.heading, 0);
    if (figure.tilt) this.quaternion.multiply(figure.tilt);
    this.altitude.value = figure.altitude;
    this.bones.value.set(figure.bones.subarray(0, 12 * MAX_BONES));
    this.weights.value.set(figure.morphs.subarray(0, MAX_MORPHS));
    const { lods, outlined } = this.asset;
    const { surface, outline, shadow } = this.meshes;
    const pixel = pixelSize(this.position, lods.radius);
    surface.geometry = outline.geometry = lods.at(pixel);
    // With a shadow map a body shadows itself, so it must cast with the same level of detail that it is drawn with.
    if (this.materials.shared.sunny.value) shadow.geometry = surface.geometry;
    outline.visible = outlined && pixel < MAX_OUTLINE_PIXEL_SIZE;
  }

  /** The height of the current pose above the origin, estimated from a sample of the vertices. */
  height(): number {
    const { position, joints } = this.asset.lods.finest.attributes;
    const bones = this.bones.value;
    let top = position.count ? 0 : this.asset.box.max.y;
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
  private readonly assets = new Map<string, MeshAsset>();
  private readonly instances = new Map<number, FigureMesh>();
  /** The meshes that were removed last. Their materials are not disposed of yet. */
  private retired: FigureMesh[] = [];

  constructor(private readonly materials: Materials) {
    super();
  }

  addMesh(key: string, bytes: Uint8Array, files?: MeshModels): void {
    if (this.assets.has(key)) return;
    const geometry = readGeometry(bytes);
    const box = files ? new Box3().setFromArray(files.bounds.flat()) : (geometry.boundingBox ?? new Box3());
    const bounds = files ? box.getBoundingSphere(new Sphere()) : (geometry.boundingSphere?.clone() ?? new Sphere());
    const morphs = Morphs.read(geometry, bytes);
    const lods = new MeshLods(geometry);
    geometry.boundingSphere?.set(bounds.center, bounds.radius * BOUNDS_SCALE);
    this.assets.set(key, { lods, bounds, box, models: files?.models ?? [], morphs, outlined: isOutlined(geometry) });
  }

  dropMesh(key: string): void {
    this.assets.get(key)?.lods.dispose();
    this.assets.get(key)?.morphs?.dispose();
    this.assets.delete(key);
  }

  unload(): void {
    for (const key of this.assets.keys()) this.dropMesh(key);
    this.show([], () => 0);
  }

  /** Poses the generated meshes, and gives the poses of the artists' files. */
  show(figures: readonly Figure[], pixelSize: PixelSize, heightfield?: Heightfield): PosedModel[] {
    const [gone, posed] = [new Map(this.instances), [] as PosedModel[]];
    this.instances.clear();
    for (const figure of figures) {
      const asset = this.assets.get(figure.mesh);
      if (!asset) continue;
      let instance = gone.get(figure.id);
      if (instance?.asset === asset) {
        gone.delete(figure.id);
      } else {
        instance = new FigureMesh(asset, this.materials, figure.bones.length > 0);
        this.add(instance);
      }
      instance.pose(figure, pixelSize);
      if (heightfield?.isFlat === false) instance.slope.copy(heightfield.slope(instance.position));
      this.instances.set(figure.id, instance);
      for (const model of asset.models) {
        const { position, slope } = instance;
        const ground = new Vector3(slope.x, position.y - figure.altitude - slope.x * position.x - slope.y * position.z, slope.y);
        instance.updateMatrix();
        posed.push({ model, root: instance.matrix, bones: figure.bones, morphs: figure.morphs, ground });
      }
    }
    for (const instance of gone.values()) instance.removeFromParent();
    // three.js drops a shader program that no material uses. Disposing late avoids a recompile when a body only
    // changes its mesh.
    if (gone.size > 0) {
      for (const instance of this.retired) instance.release();
      this.retired = [...gone.values()];
    }
    return posed;
  }

  /** Lifts a camera over any being that it would be in, along a dome, so that it never jumps. */
  liftCamera(eye: Vector3, figures: readonly Figure[]): void {
    for (const { id, position: [x, y, z], bones } of figures) {
      const instance = this.instances.get(id);
      if (!instance || !bones.length) continue;
      const { max, min } = instance.asset.box;
      const radius = Math.max(max.z, -min.z, Math.min(max.x, 0.25 * max.y));
      const away = Math.hypot(eye.x - x, eye.z - z) / (radius + DOME.around);
      if (away < 1 && radius < DOME.widest && eye.y > y) eye.y = Math.max(eye.y, y + (instance.height() + DOME.above) * Math.min(1, 2 * (1 - away * away)));
    }
  }

  /** The point above a figure's origin, at the height of its top. */
  topOf(id: number): Vector3 | undefined {
    const instance = this.instances.get(id);
    return instance?.position.clone().setY(instance.position.y + instance.height());
  }

  /** The middle and the radius of the selection ring around a figure's feet. */
  selectionRing(id: number): [number, number, number, number] | undefined {
    const instance = this.instances.get(id);
    if (!instance) return undefined;
    const { box } = instance.asset;
    const extent = (box.max.x - box.min.x + box.max.z - box.min.z) / 4;
    return [...instance.position.toArray(), extent + 0.17];
  }

  /** The id of the figure whose centre is nearest to the ray, among those that the ray hits. */
  pick(ray: Ray): number | null {
    let best: { id: number | null; miss: number } = { id: null, miss: Infinity };
    for (const [id, instance] of this.instances) {
      const { center, radius } = instance.asset.bounds.clone().applyMatrix4(instance.matrixWorld);
      const miss = ray.distanceToPoint(center);
      const extent = Math.max(radius, MIN_PICK_ANGLE * center.distanceTo(ray.origin));
      if (miss < extent && miss < best.miss) best = { id, miss };
    }
    return best.id;
  }
}
