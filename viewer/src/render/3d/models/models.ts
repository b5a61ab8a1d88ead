/** Keeps the artists' files that a world has sent, and draws the figures and the scenery that are copies of them. */

import { Group, Matrix4, Texture, Vector3, type WebGLRenderer } from "three";
import type { DrawnModel, SceneryModel } from "../../../protocol";
import type { Materials } from "../materials";
import { type Batch, type Copy, createBatches, type Primitive } from "./batch";

/** A figure's copy of a file, in the current pose. */
export interface PosedModel extends Omit<Copy, "bones"> {
  readonly model: DrawnModel;
  /** From the body's space to the world's. */
  readonly root: Matrix4;
  /** As a `Figure` has them. */
  readonly bones: Float32Array;
}

const NO_NUMBERS = new Float32Array(0);

function copyOf({ model, root, bones, morphs, ground }: PosedModel): Copy {
  const placing = new Matrix4().fromArray(model.placing);
  const matrices = Array.from({ length: Math.max(bones.length / 12, 1) }, (_, bone) => {
    const matrix = new Matrix4();
    for (let i = 0; i < 12 && bones.length; i++) matrix.elements[i + Math.floor(i / 3)] = bones[12 * bone + i];
    return matrix.premultiply(root).multiply(placing);
  });
  return { bones: matrices, morphs, ground };
}

export class Models extends Group {
  /** Whether a file has finished loading since the last `show`. */
  needsRedraw = false;
  private readonly files = new Map<string, readonly Primitive[]>();
  private readonly loads = new Map<string, Promise<void>>();
  /** Figures of one file share their batches, whatever their heights, if they show the same nodes. */
  private readonly figureBatches = new Map<string, Batch[]>();
  private readonly keys = new WeakMap<DrawnModel, string>();
  private scenery: { readonly placed: SceneryModel; batches?: Batch[] }[] = [];
  private shownAt?: number;

  constructor(
    private readonly materials: Materials,
    private readonly renderer: WebGLRenderer,
  ) {
    super();
  }

  get isEmpty(): boolean {
    return this.files.size === 0;
  }

  get isLoading(): boolean {
    return this.loads.size > this.files.size;
  }

  addFile(hash: string, glb: Uint8Array<ArrayBuffer>): void {
    const loading = import("./gltf-loader").then(({ loadPrimitives }) => loadPrimitives(glb, this.renderer));
    const load = loading.catch((error: unknown) => (reportError(error), [])).then((primitives) => {
      // Another world may have taken this one's place meanwhile.
      if (this.loads.get(hash) !== load) return;
      this.files.set(hash, primitives);
      this.needsRedraw = true;
    });
    this.loads.set(hash, load);
  }

  setScenery(models: readonly SceneryModel[]): void {
    for (const batch of this.scenery.flatMap(({ batches = [] }) => batches)) batch.release();
    this.scenery = models.map((placed) => ({ placed }));
  }

  /** A model whose file is still loading is left out. */
  show(figures: readonly PosedModel[], time: number): void {
    for (const entry of this.scenery) entry.batches ??= this.stand(entry.placed);
    const copies = new Map<string, Copy[]>();
    for (const posed of figures) {
      const key = this.keys.get(posed.model) ?? JSON.stringify([posed.model.file, posed.model.nodes]);
      this.keys.set(posed.model, key);
      const batches = this.figureBatches.get(key) ?? this.create(posed.model, false);
      if (!batches) continue;
      this.figureBatches.set(key, batches);
      if (!copies.has(key)) copies.set(key, []);
      copies.get(key)?.push(copyOf(posed));
    }
    for (const [key, batches] of this.figureBatches) for (const batch of batches) batch.pose(copies.get(key) ?? []);
    for (const batch of this.children as Batch[]) batch.advance(time - (this.shownAt ?? time));
    [this.shownAt, this.needsRedraw] = [time, false];
  }

  unload(): void {
    for (const batch of [...this.children] as Batch[]) batch.release();
    for (const material of new Set([...this.files.values()].flat().flatMap(({ mesh }) => mesh.material))) {
      const uniforms = Object.values((material as { uniforms?: Record<string, { value: unknown }> }).uniforms ?? {});
      for (const part of [...(Object.values(material) as unknown[]), ...uniforms.map(({ value }) => value)]) {
        if (part instanceof Texture) part.dispose();
      }
    }
    for (const kept of [this.files, this.loads, this.figureBatches]) kept.clear();
    this.scenery = [];
  }

  private create(model: DrawnModel, isLevel: boolean): Batch[] | undefined {
    const primitives = this.files.get(model.file);
    const batches = primitives && createBatches(primitives, model, this.materials, isLevel ? "level" : "figure");
    for (const batch of batches ?? []) this.add(batch);
    return batches;
  }

  private stand({ model, copies, level }: SceneryModel): Batch[] | undefined {
    const batches = this.create(model, level);
    const posed = (batches ? copies : []).map(([x, y, z, heading, scale]) => {
      const root = new Matrix4().makeRotationY(heading).scale(new Vector3().setScalar(scale)).setPosition(x, y, z);
      return copyOf({ model, root, bones: NO_NUMBERS, morphs: NO_NUMBERS, ground: new Vector3(0, y, 0) });
    });
    for (const batch of batches ?? []) batch.pose(posed);
    return batches;
  }
}
