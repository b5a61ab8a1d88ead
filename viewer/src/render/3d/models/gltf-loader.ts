/** Loads an artist's file with three.js's own loader. A page fetches this only when it is sent such a file. */

import { InstancedMesh, Matrix4, Mesh, type Object3D, SkinnedMesh, TextureLoader, type WebGLRenderer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { readJson } from "../../../bytes";
import type { Primitive } from "./batch";

function extensionsOf(glb: Uint8Array): string[] {
  const length = new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  return readJson<{ extensionsUsed?: string[] }>(glb.subarray(20, 20 + length)).extensionsUsed ?? [];
}

/** The engine has already decompressed the geometry, and put the pictures inside. */
export async function loadPrimitives(glb: Uint8Array<ArrayBuffer>, renderer: WebGLRenderer): Promise<Primitive[]> {
  const [loader, extensions] = [new GLTFLoader(), extensionsOf(glb)];
  // The usual loader would `fetch` each picture from a blob, which the page's security policy does not allow.
  loader.register((parser) => ((parser.textureLoader = new TextureLoader()), { name: "pictures as images" }));
  if (extensions.includes("VRM") || extensions.includes("VRMC_materials_mtoon")) (await import("./mtoon")).register(loader);
  const ktx2 = extensions.includes("KHR_texture_basisu") ? await (await import("./ktx2")).createLoader(renderer) : null;
  const { scene, parser } = await loader.setKTX2Loader(ktx2).parseAsync(glb.buffer, "").finally(() => ktx2?.dispose());

  const indices = new Map(((await parser.getDependencies("node")) as Object3D[]).map((node, index) => [node, index]));
  const nodeOf = (object: Object3D | null): number => (object ? (indices.get(object) ?? nodeOf(object.parent)) : 0);
  const primitives: Primitive[] = [];
  scene.updateMatrixWorld();
  scene.traverse((object) => {
    if (!(object instanceof Mesh)) return;
    const mesh = object as Mesh;
    const node = nodeOf(mesh);
    if (object instanceof SkinnedMesh) {
      const { bones, boneInverses } = object.skeleton;
      const joints = bones.map((bone, joint) => ({ node: nodeOf(bone), rest: bone.matrixWorld.clone().multiply(boneInverses[joint]) }));
      primitives.push({ mesh, node, joints });
    } else if (object instanceof InstancedMesh) {
      for (let copy = 0; copy < object.count; copy++) {
        primitives.push({ mesh, node, joints: [{ node, rest: object.getMatrixAt(copy, new Matrix4()).premultiply(mesh.matrixWorld) }] });
      }
    } else {
      primitives.push({ mesh, node, joints: [{ node, rest: mesh.matrixWorld }] });
    }
  });
  return primitives;
}
