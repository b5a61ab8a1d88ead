/** The symbols over heads: stickers that face the camera, swell into place and bob there. */

import { CanvasTexture, Group, Mesh, PlaneGeometry, type ShaderMaterial, type Vector3 } from "three";
import type { Emote } from "../../protocol";
import type { Materials } from "./materials";
import fragment from "./shaders/emote.frag?raw";
import vertex from "./shaders/emote.vert?raw";
import type { Shot } from "./scene-state";
import { sticker } from "./emote-icons";

/** A sticker's side, in metres. */
const SIZE = 0.38;

export class Emotes extends Group {
  /** It stands on its origin. */
  private readonly square = new PlaneGeometry(1, 1).translate(0, 0.5, 0);
  private readonly faces = new Map<Emote, ShaderMaterial>();
  private readonly cards: Mesh[] = [];

  constructor(private readonly materials: Materials) {
    super();
  }

  /** `crown` gives the top of a figure, if it is drawn. */
  show({ emotes, time, calm }: Shot, crown: (id: number) => Vector3 | undefined): void {
    this.clear();
    for (const [id, emote, fullness] of emotes) {
      const top = crown(id);
      if (!top || fullness <= 0) continue;
      const card = (this.cards[this.children.length] ??= new Mesh(this.square));
      const [left, lively] = [1 - fullness, Number(!calm)];
      // It swells a little past its size before it settles.
      card.scale.setScalar(SIZE * (1 - left ** 3 + lively * 2.2 * left ** 2 * fullness));
      card.position.copy(top).y += lively * 0.02 * Math.sin(time * 3.1 + id) - 0.12 * left ** 2;
      card.rotation.z = lively * 0.12 * Math.sin(time * 2.3 + id);
      card.material = this.face(emote);
      this.add(card);
    }
  }

  private face(emote: Emote): ShaderMaterial {
    let face = this.faces.get(emote);
    if (!face) {
      const picture = { value: new CanvasTexture(sticker(emote)) };
      picture.value.premultiplyAlpha = true;
      const settings = { transparent: true, premultipliedAlpha: true, depthWrite: false };
      face = this.materials.make(vertex, fragment, { picture }, settings);
      this.faces.set(emote, face);
    }
    return face;
  }
}
