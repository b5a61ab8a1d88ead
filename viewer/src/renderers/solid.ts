/** Draws a three-dimensional world: blends the figures of two frames and hands them to the stage. */

import type { Received } from "../frame";
import type { Spot } from "../gestures";
import { blend, blendAngle, blendPoint } from "../playback";
import type { Figure, Point, Shot } from "../stage/shot";
import { Stage } from "../stage/stage";
import { FigureReader } from "./figures";
import type { Picture, Renderer } from "./renderer";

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
  private reader = new FigureReader();
  private readonly figures = new WeakMap<Received, Map<number, Figure>>();

  constructor(canvas: HTMLCanvasElement) {
    this.stage = new Stage(canvas);
  }

  receive(frame: Received): void {
    // The stage keeps what it is given, and a copy lets the rest of the frame go.
    const copy = (section: number) => frame.sections[section].slice();
    if (frame.page) {
      this.stage.clear();
      this.reader = new FigureReader();
    }
    if (frame.scenery !== null) this.stage.setScenery(copy(frame.scenery));
    for (const hash of frame.dropped) this.stage.dropMesh(hash);
    for (const [hash, section] of frame.meshes) this.stage.addMesh(hash, copy(section));
    for (const [at, fall] of frame.landings) this.stage.puff(at, fall, frame.time);
    this.figures.set(frame, this.reader.read(frame.sections[frame.bodies]));
  }

  draw({ moment: { from, to, share }, orbit, fieldOfView, calm }: Picture): void {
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
    const lens = { eye, target, fieldOfView };
    const emotes = to.emotes.map(([id, emote, fullness]): Shot["emotes"][number] => {
      const before = from.emotes.find((other) => other[0] === id && other[1] === emote);
      return [id, emote, blend(before?.[2] ?? 0, fullness, share)];
    });
    this.stage.draw({ time, lens, figures, emotes, selected: to.selected, calm });
  }

  resize(width: number, height: number, pixelRatio: number): void {
    this.stage.resize(width, height, pixelRatio);
  }

  pick(at: Spot): number | null {
    return this.stage.pick(...at);
  }

  place(at: Spot): [number, number, number] | null {
    const point = this.stage.groundAt(...at);
    return point && [...point];
  }
}
