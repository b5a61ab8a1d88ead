/** The 3D renderer: interpolates a solid world's figures between two frames, and passes them to the scene. */

import { Footsteps, MAX_STEPS_PER_FRAME } from "../../footsteps";
import type { DecodedFrame } from "../../frame";
import type { ScreenPoint } from "../../gestures";
import { lerp, lerpAngle, lerpPoint } from "../../playback";
import type { Bubble } from "../../protocol";
import type { Figure, Point3, SceneState } from "./scene-state";
import { Scene3D } from "./scene";
import { FigureReader } from "./figure-reader";
import type { RenderParams, Renderer } from "../renderer";

/** Reads `Frame.routes` or `Frame.walkable`. */
function readLines(bytes: Uint8Array): number[][] {
  const numbers = new Float32Array(bytes.buffer);
  return Array.from({ length: numbers.length / 6 }, (_, line) => [...numbers.subarray(6 * line, 6 * line + 6)]);
}

function lerpFigure(from: Figure | undefined, to: Figure, alpha: number): Figure {
  if (from?.mesh !== to.mesh) return to;
  return {
    ...to,
    position: lerpPoint(from.position, to.position, alpha),
    heading: lerpAngle(from.heading, to.heading, alpha),
    tilt: to.tilt && from.tilt?.clone().slerp(to.tilt, alpha),
    altitude: lerp(from.altitude, to.altitude, alpha),
    morphs: to.morphs.map((weight, i) => lerp(from.morphs[i], weight, alpha)),
    bones: to.bones.map((number, i) => lerp(from.bones[i], number, alpha)),
  };
}

export class Renderer3D implements Renderer {
  private readonly scene: Scene3D;
  private readonly footsteps = new Footsteps();
  /** The footstep sounds that wait for playback to reach their time. */
  private pendingSteps: (ReturnType<Scene3D["addFootstep"]> & { time: number })[] = [];
  private reader = new FigureReader();
  private readonly figures = new WeakMap<DecodedFrame, Map<number, Figure>>();

  constructor(canvas: HTMLCanvasElement) {
    this.scene = new Scene3D(canvas);
  }

  get needsRedraw(): boolean {
    return this.scene.needsRedraw;
  }

  get isLoading(): boolean {
    return this.scene.isLoading;
  }

  receive(frame: DecodedFrame): void {
    // The scene keeps these bytes, and a copy lets the rest of the frame be garbage-collected.
    const copy = (section: number) => frame.sections[section].slice();
    if (frame.page) {
      this.scene.clear();
      this.scene.transparent = frame.page.transparent;
      this.pendingSteps = [];
      this.reader = new FigureReader();
    }
    if (frame.scenery !== null) this.scene.setScenery(copy(frame.scenery), frame.scenery_models);
    for (const [hash, section] of frame.files) this.scene.addFile(hash, copy(section));
    for (const hash of frame.dropped) this.scene.dropMesh(hash);
    const models = new Map(frame.models);
    for (const [hash, section] of frame.meshes) this.scene.addMesh(hash, copy(section), models.get(hash));
    for (const [at, fall] of frame.landings) this.scene.addDust(at, fall, frame.time);
    const steps = frame.footfalls.map((fall) => ({ ...this.scene.addFootstep(fall, frame.time), time: frame.time }));
    steps.sort((one, other) => one.viewPosition.lengthSq() - other.viewPosition.lengthSq());
    this.pendingSteps = [...this.pendingSteps.slice(-3 * MAX_STEPS_PER_FRAME), ...steps.slice(0, MAX_STEPS_PER_FRAME)];
    this.scene.routes.set(frame.routes === null ? [] : readLines(copy(frame.routes)));
    if (frame.routes === null) this.scene.walkable.set([]);
    if (frame.walkable !== null) this.scene.walkable.set(readLines(copy(frame.walkable)));
    this.figures.set(frame, this.reader.read(frame.sections[frame.bodies]));
  }

  draw({ framePair: { from, to, alpha }, orbit, fieldOfView, area, reducedMotion, effects }: RenderParams): void {
    const { target, yaw, pitch, distance } = orbit;
    const horizontal = distance * Math.cos(pitch);
    const eye: Point3 = [
      target[0] + horizontal * Math.sin(yaw),
      target[1] + distance * Math.sin(pitch),
      target[2] + horizontal * Math.cos(yaw),
    ];
    const earlier = this.figures.get(from);
    const figures = [...(this.figures.get(to)?.values() ?? [])].map((figure) =>
      lerpFigure(earlier?.get(figure.id), figure, alpha),
    );
    const time = lerp(from.time, to.time, alpha);
    const camera = { eye, target, fieldOfView, area, operator: to.camera.operator, cutaway: to.camera.cutaway };
    const emotes = to.emotes.map(([id, emote, progress]): SceneState["emotes"][number] => {
      const before = from.emotes.find((other) => other[0] === id && other[1] === emote);
      return [id, emote, lerp(before?.[2] ?? 0, progress, alpha)];
    });
    this.scene.draw({ time, camera, figures, emotes, lighting: to.lighting, selected: to.selected, reducedMotion, effects });
    for (const { surface, viewPosition } of this.pendingSteps.filter((step) => effects.footsteps && step.time <= time)) {
      this.footsteps.play(surface, viewPosition.x / viewPosition.length(), viewPosition.length());
    }
    this.pendingSteps = this.pendingSteps.filter((step) => step.time > time);
  }

  resize(width: number, height: number, pixelRatio: number): void {
    this.scene.resize(width, height, pixelRatio);
  }

  dispose(): void {
    this.footsteps.close();
    this.scene.dispose();
  }

  pick(at: ScreenPoint): number | null {
    return this.scene.pick(...at);
  }

  anchor({ id }: Bubble): ScreenPoint | null {
    return this.scene.topOf(id);
  }

  place(at: ScreenPoint): [number, number, number] | null {
    const point = this.scene.groundAt(...at);
    return point && [...point];
  }
}
