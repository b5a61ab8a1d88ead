/** Draws the emotes over heads as billboards, which pop in and then bob. */

import { CanvasTexture, Group, Mesh, PlaneGeometry, type ShaderMaterial, type Vector3 } from "three";
import type { Emote } from "../../protocol";
import type { Materials } from "./materials";
import fragment from "./shaders/emote.frag?raw";
import vertex from "./shaders/emote.vert?raw";
import type { SceneState } from "./scene-state";
import { drawEmoteIcon } from "./emote-icons";

/** A billboard's side, in metres. */
const SIZE = 0.38;

export class Emotes extends Group {
  /** Its origin is the middle of its bottom edge. */
  private readonly quad = new PlaneGeometry(1, 1).translate(0, 0.5, 0);
  private readonly materialCache = new Map<Emote, ShaderMaterial>();
  private readonly billboards: Mesh[] = [];

  constructor(private readonly materials: Materials) {
    super();
  }

  /** `topOf` returns the top of a figure, if that is drawn. */
  show({ emotes, time, reducedMotion }: SceneState, topOf: (id: number) => Vector3 | undefined): void {
    this.clear();
    for (const [id, emote, progress] of emotes) {
      const top = topOf(id);
      if (!top || progress <= 0) continue;
      const billboard = (this.billboards[this.children.length] ??= new Mesh(this.quad));
      const [remaining, motion] = [1 - progress, Number(!reducedMotion)];
      // The scale overshoots a little before it settles.
      billboard.scale.setScalar(SIZE * (1 - remaining ** 3 + motion * 2.2 * remaining ** 2 * progress));
      billboard.position.copy(top).y += motion * 0.02 * Math.sin(time * 3.1 + id) - 0.12 * remaining ** 2;
      billboard.rotation.z = motion * 0.12 * Math.sin(time * 2.3 + id);
      billboard.material = this.materialFor(emote);
      this.add(billboard);
    }
  }

  private materialFor(emote: Emote): ShaderMaterial {
    let material = this.materialCache.get(emote);
    if (!material) {
      const picture = { value: new CanvasTexture(drawEmoteIcon(emote)) };
      picture.value.premultiplyAlpha = true;
      const settings = { transparent: true, premultipliedAlpha: true, depthWrite: false };
      material = this.materials.make(vertex, fragment, { picture }, settings);
      this.materialCache.set(emote, material);
    }
    return material;
  }
}
