/** Draws blades of grass around the camera. One tile of blades is repeated, and thinned with distance. */

import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  DataUtils,
  DoubleSide,
  Group,
  HalfFloatType,
  LinearFilter,
  MathUtils,
  Mesh,
  RGFormat,
  type ShaderMaterial,
  Sphere,
  Vector3,
  Vector4,
} from "three";
import type { Ground } from "./ground";
import type { Materials } from "./materials";
import fragment from "./shaders/grass.frag?raw";
import vertex from "./shaders/grass.vert?raw";
import groundMapGlsl from "./shaders/ground-map.glsl?raw";

/** A tile's side in metres, and its number of blades. */
const TILE = { side: 4, blades: 9000 };
/** How many tiles lie on each side of the camera's. */
const TILE_RADIUS = 9;
/** Grass has full density where a metre covers this many pixels, so a small viewport costs little. */
const FULL_DENSITY_PIXELS = 170;
/** At any resolution, grass thins out beyond this many metres. */
const MAX_FULL_DENSITY_DISTANCE = 9;
/** A tile that would have fewer blades than this is left out. */
const MIN_BLADES = 60;

/** Makes one tile's blades. They follow Roberts's low-discrepancy sequence, so that any prefix is spread evenly. */
function blades(): Record<string, BufferAttribute> {
  const [corners, blade] = [new Float32Array(TILE.blades * 9), new Float32Array(TILE.blades * 12)];
  for (let index = 0; index < TILE.blades; index++) {
    const random = (salt: number) => MathUtils.seededRandom(index * 3 + salt);
    const place = (stride: number, salt: number) => ((index * stride) % 1) * TILE.side + 0.08 * random(salt);
    const root = [place(0.754877666, 1), place(0.569840291, 2), index / TILE.blades, random(3)];
    corners.set([-1, 0, 0, 1, 0, 0, 0, 1, 0], index * 9);
    blade.set([...root, ...root, ...root], index * 12);
  }
  return { position: new BufferAttribute(corners, 3), blade: new BufferAttribute(blade, 4) };
}

export class Grass extends Group {
  private readonly tiles: Mesh[] = [];
  private readonly material: ShaderMaterial;
  private readonly heights: DataTexture;
  private readonly settings: Vector4;

  constructor(
    materials: Materials,
    private readonly ground: Ground,
    height: number,
  ) {
    super();
    const { grid, columns, rows } = ground.heightfield;
    const [{ position, paint }, minY] = [grid.attributes, ground.bounds.min.y];
    const texels = Uint16Array.from({ length: 2 * position.count }, (_, at) =>
      DataUtils.toHalfFloat(at % 2 ? paint.getW(at >> 1) : position.getY(at >> 1) - minY),
    );
    this.heights = new DataTexture(texels, columns, rows, RGFormat, HalfFloatType);
    this.heights.minFilter = this.heights.magFilter = LinearFilter;
    this.heights.needsUpdate = true;
    this.settings = new Vector4(height, 1, minY, 0);
    const ownUniforms = {
      ...ground.uniforms,
      heightmap: { value: this.heights },
      grass: { value: this.settings },
      bare: { value: new Vector3().fromBufferAttribute(paint, 0) },
    };
    this.material = materials.make(groundMapGlsl + vertex, fragment, ownUniforms, { side: DoubleSide });

    const attributes = blades();
    const bounds = new Sphere(new Vector3(TILE.side / 2, 0, TILE.side / 2), 0.85 * TILE.side);
    for (let tile = 0; tile < (2 * TILE_RADIUS + 1) ** 2; tile++) {
      const geometry = Object.assign(new BufferGeometry(), { attributes, boundingSphere: bounds });
      this.tiles.push(new Mesh(geometry, this.material));
    }
    this.add(...this.tiles);
  }

  /** Places the tiles around `eye`. `pixel` is the metres that a pixel covers at a distance of one metre. */
  show(eye: Vector3, pixel: number): void {
    const full = (this.settings.y = Math.min(1 / (pixel * FULL_DENSITY_PIXELS), MAX_FULL_DENSITY_DISTANCE));
    this.tiles.forEach((tile, index) => {
      const [column, row] = [index % (2 * TILE_RADIUS + 1), Math.floor(index / (2 * TILE_RADIUS + 1))];
      const x = (Math.floor(eye.x / TILE.side) + column - TILE_RADIUS) * TILE.side;
      const z = (Math.floor(eye.z / TILE.side) + row - TILE_RADIUS) * TILE.side;
      const y = this.ground.heightfield.height(x + TILE.side / 2, z + TILE.side / 2);
      const [east, south] = [MathUtils.clamp(eye.x, x, x + TILE.side), MathUtils.clamp(eye.z, z, z + TILE.side)];
      const away = Math.hypot(eye.x - east, eye.y - y, eye.z - south);
      const count = Math.floor(TILE.blades * Math.min((full / away) ** 2, 1));
      tile.position.set(x, y, z);
      tile.geometry.setDrawRange(0, 3 * count);
      tile.visible = count >= MIN_BLADES;
    });
  }

  release(): void {
    for (const resource of [this.heights, this.material, ...this.tiles.map((tile) => tile.geometry)]) resource.dispose();
  }
}
