/** The engine's bodies as three.js skinned meshes. */

import { Bone, BufferAttribute, BufferGeometry, Color, Group, Matrix4, Mesh, MeshStandardMaterial, Skeleton, SkinnedMesh, SRGBColorSpace, Vector3, type Object3D } from "three";
import type { Figure, MeshPart, View } from "../package/view.js";

export interface DrawnBody {
  readonly key: string;
  readonly object: Object3D;
  pose(figure: Figure): void;
  dispose(): void;
}

interface Shape {
  readonly parts: { readonly geometry: BufferGeometry; readonly morphs: readonly number[] }[];
  wearers: number;
}

const IDENTITY = new Matrix4();
/** Each sRGB byte in linear light. */
const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => new Color().setRGB(byte / 255, 0, 0, SRGBColorSpace).r);
const [transform, unusedScale] = [new Matrix4(), new Vector3()];

function geometryOf(part: MeshPart): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(part.positions, 3))
    .setAttribute("normal", new BufferAttribute(part.normals, 3))
    .setAttribute("color", new BufferAttribute(Float32Array.from(part.colours, (byte) => LINEAR[byte]), 3))
    .setAttribute("skinIndex", new BufferAttribute(part.boneIndices, 4))
    .setAttribute("skinWeight", new BufferAttribute(part.boneWeights, 4))
    .setIndex(new BufferAttribute(part.triangles, 1));
  // The bounds leave the morphs out, which move little and would take long to go through.
  geometry.computeBoundingSphere();
  if (part.morphs.length) geometry.morphAttributes.position = part.morphs.map(({ shifts }) => new BufferAttribute(shifts, 3));
  geometry.morphTargetsRelative = true;
  return geometry;
}

/** Keeps each geometry for as long as some body has it. */
export class BodyCache {
  private readonly material = new MeshStandardMaterial({ vertexColors: true, roughness: 0.85 });
  private readonly shapes = new Map<string, Shape>();

  draw({ id, key, bones: { length } }: Figure, view: View, parent: Object3D): DrawnBody {
    const shape = this.shapes.get(key) ?? { wearers: 0, parts: view.parts(id).map((part) => ({ geometry: geometryOf(part), morphs: part.morphs.map(({ index }) => index) })) };
    this.shapes.set(key, shape);
    shape.wearers++;
    // The bones are in no scene. Their matrices are those of the skin, in the body's space.
    const bones = Array.from({ length: length / 16 }, () => new Bone());
    const skeleton = bones.length ? new Skeleton(bones, bones.map(() => IDENTITY)) : null;
    const meshes = shape.parts.map(({ geometry }) => {
      if (!skeleton) return new Mesh(geometry, this.material);
      const mesh = new SkinnedMesh(geometry, this.material);
      // Its bounds at rest would not hold it when it sits or reaches.
      Object.assign(mesh, { bindMode: "detached", frustumCulled: false }).bind(skeleton, IDENTITY);
      return mesh;
    });
    const object = new Group();
    object.userData.being = id;
    for (const mesh of meshes) object.add(Object.assign(mesh, { castShadow: true, receiveShadow: true }));
    parent.add(object);
    return {
      key,
      object,
      pose(figure) {
        transform.fromArray(figure.transform).decompose(object.position, object.quaternion, unusedScale);
        bones.forEach((bone, index) => bone.matrixWorld.fromArray(figure.bones, 16 * index));
        meshes.forEach(({ morphTargetInfluences = [] }, part) => shape.parts[part].morphs.forEach((morph, at) => (morphTargetInfluences[at] = figure.morphWeights[morph] ?? 0)));
      },
      dispose: () => {
        object.removeFromParent();
        skeleton?.dispose();
        if (--shape.wearers) return;
        for (const { geometry } of shape.parts) geometry.dispose();
        this.shapes.delete(key);
      },
    };
  }

  dispose(): void {
    this.material.dispose();
  }
}
