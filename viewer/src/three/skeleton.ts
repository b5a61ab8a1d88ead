/** The bones under one of a game's objects, as the engine is told of them and as it poses them. */

import { Bone, Matrix4, type Object3D } from "three";
import type { Skeleton } from "../package/view.js";

const local = new Matrix4();

export class PosedSkeleton {
  readonly description: Skeleton;
  /** The bones and whatever they hang from, each after its parent. */
  private readonly nodes: Object3D[] = [];

  /** They must be in their rest pose. */
  constructor(root: Object3D, joints?: Readonly<Record<string, string>>) {
    const hasBones = (node: Object3D): boolean => node instanceof Bone || node.children.some(hasBones);
    root.traverse((node) => void (node !== root && hasBones(node) && this.nodes.push(node)));
    const bones = this.nodes.map((node) => {
      const parent = this.nodes.findIndex((it) => it === node.parent);
      return { name: node.name, parent: parent < 0 ? null : parent, rest: local.compose(node.position, node.quaternion, node.scale).toArray() };
    });
    this.description = { bones, placing: local.makeScale(...root.scale.toArray()).toArray(), joints };
  }

  pose(matrices: Float32Array): void {
    this.nodes.forEach((node, index) => local.fromArray(matrices, 16 * index).decompose(node.position, node.quaternion, node.scale));
  }
}
