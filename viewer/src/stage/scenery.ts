/** Reads the bytes of core's `Scenery::to_bytes`: the palette, the ground and its cover. */

import {
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Raycaster,
  type ShaderMaterial,
  Vector3,
} from "three";
import { Detail, type PixelSize } from "./detail";
import { isOutlined, readGeometry } from "./geometry";
import { LAYER, type Materials, PASSES, type Pass } from "./materials";
import { Relief } from "./relief";
import groundFragment from "./shaders/ground.frag?raw";
import groundVertex from "./shaders/ground.vert?raw";

/** Cover is drawn in squares this many metres wide, so that those out of view can be skipped. */
const TILE = 11;
/** Where each colour lies in the bytes. The ground's own is in its mesh too. */
const COLOURS = { sky: 0, haze: 4, patches: 12, shade: 16, accent: 20 } as const;
const WIND = 24;

export class Scenery extends Group {
  /** The x, z and radius of the selection ring. A radius of 0 hides it. */
  readonly ring = new Vector3();
  /** The look's wind. */
  wind = 0;
  relief: Relief | undefined;
  private ground: Mesh | undefined;
  private readonly details: Detail[] = [];
  /** Those whose detail depends on their distance. */
  private readonly tiles: [InstancedMesh, Detail][] = [];
  private readonly groundMaterial: ShaderMaterial;
  private readonly depthOnly = new MeshBasicMaterial({ colorWrite: false });
  private readonly coverMaterials: [Pass, ShaderMaterial][];

  constructor(private readonly materials: Materials) {
    super();
    this.groundMaterial = materials.make(groundVertex, groundFragment, { ring: { value: this.ring } });
    this.coverMaterials = PASSES.map((pass) => [pass, materials.body(pass)]);
  }

  load(bytes: Uint8Array): void {
    this.unload();
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    for (const [name, offset] of Object.entries(COLOURS)) {
      this.materials.shared[name as keyof typeof COLOURS].value.fromArray(bytes, offset).divideScalar(255);
    }
    this.wind = view.getFloat32(WIND, true);

    let offset = WIND + 4;
    const section = () => {
      const start = offset + 4;
      offset = start + view.getUint32(offset, true);
      return bytes.subarray(start, offset);
    };
    this.ground = new Mesh(readGeometry(section()), this.groundMaterial);
    // After the bodies, so that what they hide is never shaded.
    this.ground.renderOrder = 1;
    this.add(this.ground);
    this.relief = new Relief(this.ground.geometry);
    if (!this.relief.isLevel) {
      // Hills hide the shadows behind them.
      const screen = new Mesh(this.ground.geometry, this.depthOnly);
      screen.layers.set(LAYER.shadow);
      screen.renderOrder = -1;
      this.add(screen);
    }
    while (offset < bytes.length) {
      this.scatter(new Detail(readGeometry(section())), new Float32Array(new Uint8Array(section()).buffer));
    }
  }

  unload(): void {
    for (const child of this.children) if (child instanceof InstancedMesh) child.dispose();
    for (const detail of this.details.splice(0)) detail.dispose();
    this.tiles.length = 0;
    this.ground?.geometry.dispose();
    this.ground = this.relief = undefined;
    this.clear();
  }

  refine(pixelSize: PixelSize): void {
    for (const [tile, detail] of this.tiles) {
      const bounds = tile.boundingSphere;
      if (bounds) tile.geometry = detail.at(pixelSize(bounds.center, bounds.radius));
    }
  }

  /** Where a ray first meets the ground. */
  hit(raycaster: Raycaster): Vector3 | undefined {
    return this.ground && raycaster.intersectObject(this.ground).at(0)?.point;
  }

  private scatter(detail: Detail, placements: Float32Array): void {
    this.details.push(detail);
    const tiles = new Map<string, Matrix4[]>();
    for (let first = 0; first < placements.length; first += 5) {
      const [x, y, z, heading, scale] = placements.subarray(first, first + 5);
      const key = `${Math.floor(x / TILE)} ${Math.floor(z / TILE)}`;
      const copies = tiles.get(key) ?? [];
      const size = new Vector3().setScalar(scale);
      copies.push(new Matrix4().makeRotationY(heading).scale(size).setPosition(x, y, z));
      tiles.set(key, copies);
    }
    // Grass and flowers have no outline, and too little bulk for a shadow to be worth its cost.
    const bulky = isOutlined(detail.finest);
    for (const copies of tiles.values()) {
      for (const [pass, material] of this.coverMaterials) {
        if (pass !== "surface" && !bulky) continue;
        const tile = new InstancedMesh(detail.coarsest, material, copies.length);
        copies.forEach((matrix, index) => tile.setMatrixAt(index, matrix));
        tile.layers.set(LAYER[pass]);
        tile.matrixAutoUpdate = false;
        tile.computeBoundingSphere();
        if (pass !== "shadow") this.tiles.push([tile, detail]);
        this.add(tile);
      }
    }
  }
}
