/** Draws every copy of one primitive in one call. Each copy's joints and morph weights are a record in a texture. */

import { DataTexture, FloatType, Group, InstancedBufferGeometry, type Material, Matrix4, Mesh, RGBAFormat, SkinnedMesh, type Vector3 } from "three";
import type { DrawnModel } from "../../../protocol";
import { LAYER, type Materials } from "../materials";
import { type Role, shadowMaterial, surfaceMaterial } from "./material";

/** Texels in a row of the texture. */
const WIDTH = 1024;

/** One mesh of a loaded file, at one place in its scene. */
export interface Primitive {
  readonly mesh: Mesh;
  readonly node: number;
  /** Each takes a vertex into the scene's space at rest. A mesh with no skin has one, which is its own node. */
  readonly joints: readonly { readonly node: number; readonly rest: Matrix4 }[];
}

/** One copy of a model, in one pose. */
export interface Copy {
  /** For each bone, from the scene's space at rest to the world's. */
  readonly bones: readonly Matrix4[];
  readonly morphs: Float32Array;
  /** The ground under it, on which a planar shadow falls: its slope along x, its height at the origin, and its slope along z. */
  readonly ground: Vector3;
}

const isMirrored = ({ mesh, joints }: Primitive) => (mesh instanceof SkinnedMesh ? mesh.matrixWorld : joints[0].rest).determinant() < 0;

/** The batches that draw what is shown of a model. Nodes that share a mesh share a batch. */
export function createBatches(primitives: readonly Primitive[], model: DrawnModel, materials: Materials, role: Role): Batch[] {
  const nodes = new Map(model.nodes.map(([index, bone, shown, firstMorph]) => [index, { bone, shown, firstMorph }]));
  const groups = new Map<string, Primitive[]>();
  for (const primitive of primitives.filter(({ node }) => nodes.get(node)?.shown)) {
    const { geometry, material } = primitive.mesh;
    const key = [geometry.id, ...[material].flat().map(({ uuid }) => uuid), primitive.joints.length, isMirrored(primitive)].join();
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(primitive);
  }
  const slot = ({ mesh, node, joints }: Primitive): Slot => ({
    joints: joints.map(({ node, rest }) => ({ bone: nodes.get(node)?.bone ?? 0, rest })),
    firstMorph: nodes.get(node)?.firstMorph ?? null,
    restWeights: mesh.morphTargetInfluences ?? [],
  });
  return [...groups.values()].map((group) => new Batch(group[0], group.map(slot), materials, role));
}

/** One place that a primitive has in a model. */
interface Slot {
  readonly joints: readonly { readonly bone: number; readonly rest: Matrix4 }[];
  readonly firstMorph: number | null;
  readonly restWeights: readonly number[];
}

export class Batch extends Group {
  private readonly geometry = new InstancedBufferGeometry();
  private readonly materials: Material[];
  /** A record is the ground, then three rows of each joint's matrix, then the morph weights. */
  private readonly uniforms = { records: { value: new DataTexture() }, recordSize: { value: 0 }, weightsStart: { value: 0 } };
  private numbers = new Float32Array(0);

  constructor(
    primitive: Primitive,
    private readonly slots: readonly Slot[],
    shared: Materials,
    role: Role,
  ) {
    super();
    const { geometry, material, renderOrder, morphTargetInfluences } = primitive.mesh;
    const { attributes, index, groups, morphAttributes, morphTargetsRelative, boundingSphere } = geometry;
    Object.assign(this.geometry, { attributes, index, groups, morphAttributes, morphTargetsRelative, boundingSphere });
    this.uniforms.weightsStart.value = 1 + 3 * slots[0].joints.length;
    this.uniforms.recordSize.value = this.uniforms.weightsStart.value + Math.ceil(slots[0].restWeights.length / 4);

    const posing = { uniforms: { ...shared.shared, ...this.uniforms }, skinned: primitive.mesh instanceof SkinnedMesh };
    const surfaces = [material].flat().map((own) => surfaceMaterial(own, posing, role));
    const shadow = shadowMaterial([material].flat()[0], posing, role, shared.shared.sunny);
    this.materials = [...surfaces, shadow];
    for (const [drawn, layer] of [[Array.isArray(material) ? surfaces : surfaces[0], LAYER.surface], [shadow, LAYER.shadow]] as const) {
      const mesh = Object.assign(new Mesh(this.geometry, drawn), { frustumCulled: false, renderOrder, morphTargetInfluences });
      // three.js turns the faces of a mirrored object over. The shader takes this mirror out again.
      mesh.scale.x = isMirrored(primitive) ? -1 : 1;
      mesh.layers.set(layer);
      this.add(mesh);
    }
  }

  pose(copies: readonly Copy[]): void {
    const { records, recordSize, weightsStart } = this.uniforms;
    this.geometry.instanceCount = copies.length * this.slots.length;
    this.visible = copies.length > 0;
    const rows = Math.ceil((this.geometry.instanceCount * recordSize.value) / WIDTH);
    if (4 * WIDTH * rows > this.numbers.length) {
      records.value.dispose();
      this.numbers = new Float32Array(4 * WIDTH * rows);
      records.value = new DataTexture(this.numbers, WIDTH, rows, RGBAFormat, FloatType);
    }
    const [{ numbers }, matrix] = [this, new Matrix4()];
    let start = 0;
    for (const { bones, morphs, ground } of copies) {
      for (const { joints, firstMorph, restWeights } of this.slots) {
        ground.toArray(numbers, start);
        joints.forEach(({ bone, rest }, joint) => {
          const { elements } = matrix.multiplyMatrices(bones[bone] ?? bones[0], rest);
          for (let i = 0; i < 12; i++) numbers[start + 4 + 12 * joint + i] = elements[4 * (i % 4) + Math.floor(i / 4)];
        });
        const weights = firstMorph === null || !morphs.length ? restWeights : morphs.subarray(firstMorph, firstMorph + restWeights.length);
        numbers.set(weights, start + 4 * weightsStart.value);
        start += 4 * recordSize.value;
      }
    }
    records.value.needsUpdate = this.visible;
  }

  /** Lets a toon material's textures scroll. */
  advance(seconds: number): void {
    for (const material of this.materials) (material as { update?: (seconds: number) => void }).update?.(seconds);
  }

  release(): void {
    for (const resource of [this.geometry, this.uniforms.records.value, ...this.materials]) resource.dispose();
    this.removeFromParent();
  }
}
