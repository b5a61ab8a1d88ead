/** Draws a three-dimensional world: blends the figures of two frames and hands them to the stage. */

import type { Received } from "../frame";
import type { Spot } from "../gestures";
import { blend, blendAngle, blendPoint } from "../playback";
import type { Figure, Point, Shot } from "../stage/shot";
import { Stage } from "../stage/stage";
import type { Picture, Renderer } from "./renderer";

/** Reads `Frame.bodies`. */
function readFigures(bytes: Uint8Array): Map<number, Figure> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const figures = new Map<number, Figure>();
  for (let at = 0; at < bytes.length; ) {
    const id = Number(view.getBigUint64(at, true));
    const mesh = view.getBigUint64(at + 8, true).toString(16);
    const [x, y, z, heading, altitude] = [16, 20, 24, 28, 32].map((offset) =>
      view.getFloat32(at + offset, true),
    );
    const bones = new Float32Array(12 * view.getUint32(at + 36, true));
    at += 40;
    for (let i = 0; i < bones.length; i++, at += 2) bones[i] = view.getInt16(at, true) / 2048;
    figures.set(id, { id, mesh, position: [x, y, z], heading, altitude, bones });
  }
  return figures;
}

function blendFigure(from: Figure | undefined, to: Figure, share: number): Figure {
  if (from?.mesh !== to.mesh) return to;
  return {
    ...to,
    position: blendPoint(from.position, to.position, share),
    heading: blendAngle(from.heading, to.heading, share),
    altitude: blend(from.altitude, to.altitude, share),
    bones: to.bones.map((number, i) => blend(from.bones[i], number, share)),
  };
}

export class SolidRenderer implements Renderer {
  private readonly stage: Stage;
  private readonly figures = new WeakMap<Received, Map<number, Figure>>();

  constructor(canvas: HTMLCanvasElement) {
    this.stage = new Stage(canvas);
  }

  receive(frame: Received): void {
    // The stage keeps what it is given, and a copy lets the rest of the frame go.
    const copy = (section: number) => frame.sections[section].slice();
    if (frame.page) this.stage.clear();
    if (frame.scenery !== null) this.stage.setScenery(copy(frame.scenery));
    for (const hash of frame.dropped) this.stage.dropMesh(hash);
    for (const [hash, section] of frame.meshes) this.stage.addMesh(hash, copy(section));
    for (const [at, fall] of frame.landings) this.stage.puff(at, fall, frame.time);
    this.figures.set(frame, readFigures(frame.sections[frame.bodies]));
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
