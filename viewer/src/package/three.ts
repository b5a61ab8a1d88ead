/** `liveling/three`: puts a world's beings into your own three.js scene. */

import { Group, Matrix4, Mesh, Vector3, type Camera, type Object3D, type Object3DEventMap } from "three";
import { BodyCache, type DrawnBody } from "../three/body";
import { PosedSkeleton } from "../three/skeleton";
import type { Level, Marker, Report, Value, Vector, WorldEvent } from "./types.js";
import type { World } from "./world.js";

/** How one of your objects stands for a being. Its origin is its feet, and its front is +z. */
export interface Binding {
  /** Your game moves the object, by `world.intent` or by a player's keys, and the world is told where it is. */
  readonly driven?: boolean;
  /** The world is also told which way it faces. */
  readonly turned?: boolean;
  /** `own` leaves its looks to you, `posed` has the engine pose its bones, and `generated` draws the being's own body there. */
  readonly body?: "own" | "posed" | "generated";
  /** For `posed`, the bones that would not be guessed, as in `{ leftUpperArm: "Bone012" }`. */
  readonly joints?: Readonly<Record<string, string>>;
}

export interface BeingsEventMap extends Object3DEventMap {
  /** Something happened. A line that was said has `speech`. */
  happen: WorldEvent;
  /** A being that was bound has left the world. */
  gone: { id: number; object: Object3D };
}

interface Bound extends Binding {
  readonly object: Object3D;
  readonly skeleton?: PosedSkeleton;
  /** It is used again in each frame. */
  readonly report: { being: number; at: Vector; heading?: Vector };
}

const [point, matrix] = [new Vector3(), new Matrix4()];

/** Steps a world, draws its bodies, and keeps your objects and its beings in the same places. Leave it at the origin. */
export class Beings extends Group<BeingsEventMap> {
  /** The world's own bodies are drawn, and skeletons are posed, within so many metres of the camera. */
  range = 60;
  /** @internal */
  private readonly bound = new Map<number, Bound>();
  /** @internal */
  private readonly drawn = new Map<number, DrawnBody>();
  /** @internal */
  private readonly cache = new BodyCache();
  /** What `bound` comes to in each frame. It is dropped when that changes. @internal */
  private lists?: { ids: number[]; all: Bound[]; driven: Bound[]; reports: Report[]; unseen: number[]; placements: Float32Array };

  constructor(readonly world: World) {
    super();
  }

  /** Has one of your objects stand for a being, in place of the body that would be drawn. Its parents must not be moved or turned. */
  bind(id: number, object: Object3D, binding: Binding = {}): void {
    const skeleton = binding.body === "posed" ? new PosedSkeleton(object, binding.joints) : undefined;
    this.unbind(id);
    this.world.view.setSkeleton(id, skeleton?.description ?? null);
    this.bound.set(id, { ...binding, object, skeleton, report: { being: id, at: [0, 0, 0], heading: binding.turned ? [0, 0, 1] : undefined } });
  }

  /** The engine moves and draws the being again. */
  unbind(id: number): void {
    const { driven, skeleton } = this.bound.get(id) ?? {};
    if (driven && this.world.get(id)) this.world.send({ action: "host.release", being: id });
    if (skeleton) this.world.view.setSkeleton(id, null);
    this.bound.delete(id);
    this.lists = undefined;
  }

  /** The object that shows a being: yours, or its body if that is being drawn. */
  objectOf(id: number): Object3D | undefined {
    return this.bound.get(id)?.object ?? this.drawn.get(id)?.object;
  }

  /** Call it in each frame, after your physics. With no camera, no body is drawn or posed. */
  update(seconds: number, camera?: Camera): void {
    this.report();
    const events = this.world.advance(seconds) ? this.world.events() : [];
    this.place();
    if (camera) this.draw(camera);
    for (const event of events) this.dispatchEvent({ type: "happen", ...event });
  }

  /** Frees the geometry of the bodies. */
  override dispose(): void {
    for (const body of this.drawn.values()) body.dispose();
    this.drawn.clear();
    this.cache.dispose();
  }

  /** @internal */
  private listed(): NonNullable<Beings["lists"]> {
    if (this.lists) return this.lists;
    const [ids, all] = [[...this.bound.keys()], [...this.bound.values()]];
    const [driven, unseen] = [all.filter((it) => it.driven), ids.filter((_, at) => (all[at].body ?? "own") === "own")];
    return (this.lists = { ids, all, driven, unseen, reports: driven.map((it) => it.report), placements: new Float32Array(6 * ids.length) });
  }

  /** @internal */
  private report(): void {
    const { driven, reports } = this.listed();
    for (const { object, report } of driven) {
      object.position.toArray(report.at);
      if (report.heading) point.set(0, 0, 1).applyQuaternion(object.quaternion).toArray(report.heading);
    }
    try {
      if (reports.length) this.world.report(reports);
    } catch (error) {
      // An input may have removed one since the last frame.
      if (!this.place()) throw error;
      this.report();
    }
  }

  /** Says whether any had gone. @internal */
  private place(): boolean {
    const { ids, all, placements } = this.listed();
    this.world.placements(ids, placements);
    for (let index = 0, at = 0; index < ids.length; index++, at += 6) {
      const { object, driven } = all[index];
      if (Number.isNaN(placements[at])) {
        this.unbind(ids[index]);
        this.dispatchEvent({ type: "gone", id: ids[index], object });
      } else if (!driven) {
        object.position.set(placements[at], placements[at + 1], placements[at + 2]);
        const turn = Math.atan2(placements[at + 3], placements[at + 5]);
        // Setting it works out a quaternion.
        if (object.rotation.y !== turn) object.rotation.y = turn;
      }
    }
    return !this.lists;
  }

  /** @internal */
  private draw(camera: Camera): void {
    const stale = new Map(this.drawn);
    for (const figure of this.world.view.figures(camera.getWorldPosition(point).toArray(), this.range, this.listed().unseen)) {
      const bound = this.bound.get(figure.id);
      if (bound?.skeleton) {
        bound.skeleton.pose(figure.bones);
        continue;
      }
      let body = this.drawn.get(figure.id);
      if (body?.key === figure.key) stale.delete(figure.id);
      else this.drawn.set(figure.id, (body = this.cache.draw(figure, this.world.view, this)));
      body.pose(figure);
      if (bound?.driven) body.object.position.copy(bound.object.position);
    }
    for (const [id, body] of stale) {
      body.dispose();
      if (this.drawn.get(id) === body) this.drawn.delete(id);
    }
  }
}

/**
 * The level that is at and under an object. Each mesh is walked on or round, unless it or an object above it has
 * `userData.walked = false`. Each named object is a marker, with its `userData` as its properties.
 */
export function levelOf(root: Object3D): Level {
  const [triangles, markers] = [[] as number[], [] as Marker[]];
  root.updateWorldMatrix(true, true);
  const visit = (object: Object3D, isWalked: boolean) => {
    isWalked &&= object.userData.walked !== false;
    if (object.name) {
      const plain = Object.entries<unknown>(object.userData).filter((entry): entry is [string, Value] => ["boolean", "number", "string"].includes(typeof entry[1]));
      // A loader keeps the file's own name there, which is not the name of whoever starts there.
      const properties = Object.fromEntries(plain.filter(([key]) => key !== "name"));
      const at = point.setFromMatrixPosition(object.matrixWorld).toArray();
      markers.push({ name: object.name, at, facing: point.setFromMatrixColumn(object.matrixWorld, 2).toArray(), properties });
    }
    if (isWalked && object instanceof Mesh) addTriangles(object as Mesh, triangles);
    for (const child of object.children) visit(child, isWalked);
  };
  visit(root, true);
  return { triangles, markers };
}

function addTriangles(mesh: Mesh & { count?: number; getMatrixAt?: (copy: number, into: Matrix4) => void }, triangles: number[]): void {
  const { index, attributes } = mesh.geometry;
  for (let copy = 0; copy < (mesh.getMatrixAt ? (mesh.count ?? 0) : 1); copy++) {
    mesh.getMatrixAt?.(copy, matrix);
    if (mesh.getMatrixAt) matrix.premultiply(mesh.matrixWorld);
    else matrix.copy(mesh.matrixWorld);
    // A mirror turns faces over.
    const order = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let first = 0; first + 2 < (index ?? attributes.position).count; first += 3) {
      for (const corner of order) {
        point.fromBufferAttribute(attributes.position, index?.getX(first + corner) ?? first + corner);
        point.applyMatrix4(matrix).toArray(triangles, triangles.length);
      }
    }
  }
}
