/** Draws a three-dimensional world: blends the figures of two frames and hands them to the stage. */

import { Footsteps, MOST_AT_ONCE } from "../../footsteps";
import type { Received } from "../../frame";
import type { Spot } from "../../gestures";
import { blend, blendAngle, blendPoint } from "../../playback";
import type { Figure, Point, Shot } from "./scene-state";
import { Stage } from "./scene";
import { FigureReader } from "./figure-reader";
import type { Picture, Renderer } from "../renderer";

/** Reads `Frame.routes` or `Frame.walkable`. */
function readLines(bytes: Uint8Array): number[][] {
  const numbers = new Float32Array(bytes.buffer);
  return Array.from({ length: numbers.length / 6 }, (_, line) => [...numbers.subarray(6 * line, 6 * line + 6)]);
}

function blendFigure(from: Figure | undefined, to: Figure, share: number): Figure {
  if (from?.mesh !== to.mesh) return to;
  return {
    ...to,
    position: blendPoint(from.position, to.position, share),
    heading: blendAngle(from.heading, to.heading, share),
    altitude: blend(from.altitude, to.altitude, share),
    morphs: to.morphs.map((weight, i) => blend(from.morphs[i], weight, share)),
    bones: to.bones.map((number, i) => blend(from.bones[i], number, share)),
  };
}

export class SolidRenderer implements Renderer {
  private readonly stage: Stage;
  private readonly footsteps = new Footsteps();
  /** The steps that wait for the picture to reach their time. */
  private unheard: (ReturnType<Stage["tread"]> & { time: number })[] = [];
  private reader = new FigureReader();
  private readonly figures = new WeakMap<Received, Map<number, Figure>>();

  constructor(canvas: HTMLCanvasElement) {
    this.stage = new Stage(canvas);
  }

  get isMoving(): boolean {
    return this.stage.isMoving;
  }

  receive(frame: Received): void {
    // The stage keeps what it is given, and a copy lets the rest of the frame go.
    const copy = (section: number) => frame.sections[section].slice();
    if (frame.page) {
      this.stage.clear();
      this.stage.transparent = frame.page.transparent;
      this.unheard = [];
      this.reader = new FigureReader();
    }
    if (frame.scenery !== null) this.stage.setScenery(copy(frame.scenery));
    for (const hash of frame.dropped) this.stage.dropMesh(hash);
    for (const [hash, section] of frame.meshes) this.stage.addMesh(hash, copy(section));
    for (const [at, fall] of frame.landings) this.stage.puff(at, fall, frame.time);
    const steps = frame.footfalls.map((fall) => ({ ...this.stage.tread(fall, frame.time), time: frame.time }));
    steps.sort((one, other) => one.seen.lengthSq() - other.seen.lengthSq());
    this.unheard = [...this.unheard.slice(-3 * MOST_AT_ONCE), ...steps.slice(0, MOST_AT_ONCE)];
    this.stage.routes.set(frame.routes === null ? [] : readLines(copy(frame.routes)));
    if (frame.routes === null) this.stage.walkable.set([]);
    if (frame.walkable !== null) this.stage.walkable.set(readLines(copy(frame.walkable)));
    this.figures.set(frame, this.reader.read(frame.sections[frame.bodies]));
  }

  draw({ moment: { from, to, share }, orbit, fieldOfView, calm, effects }: Picture): void {
    const { target, yaw, pitch, distance } = orbit;
    const level = distance * Math.cos(pitch);
    const eye: Point = [
      target[0] + level * Math.sin(yaw),
      target[1] + distance * Math.sin(pitch),
      target[2] + level * Math.cos(yaw),
    ];
    const earlier = this.figures.get(from);
    const figures = [...(this.figures.get(to)?.values() ?? [])].map((figure) =>
      blendFigure(earlier?.get(figure.id), figure, share),
    );
    const time = blend(from.time, to.time, share);
    const lens = { eye, target, fieldOfView, tethered: to.camera.subject !== null };
    const emotes = to.emotes.map(([id, emote, fullness]): Shot["emotes"][number] => {
      const before = from.emotes.find((other) => other[0] === id && other[1] === emote);
      return [id, emote, blend(before?.[2] ?? 0, fullness, share)];
    });
    this.stage.draw({ time, lens, figures, emotes, selected: to.selected, calm, effects });
    for (const { surface, seen } of this.unheard.filter((step) => effects.footsteps && step.time <= time)) {
      this.footsteps.play(surface, seen.x / seen.length(), seen.length());
    }
    this.unheard = this.unheard.filter((step) => step.time > time);
  }

  resize(width: number, height: number, pixelRatio: number): void {
    this.stage.resize(width, height, pixelRatio);
  }

  dispose(): void {
    this.footsteps.close();
    this.stage.dispose();
  }

  pick(at: Spot): number | null {
    return this.stage.pick(...at);
  }

  place(at: Spot): [number, number, number] | null {
    const point = this.stage.groundAt(...at);
    return point && [...point];
  }
}
