/** Draws the terrain: its mesh, the map of its surfaces, and the land around it. */

import {
  Box3,
  type BufferGeometry,
  DataTexture,
  Group,
  LinearFilter,
  Mesh,
  MeshBasicMaterial,
  type Raycaster,
  type ShaderMaterial,
  type Vector3,
  Vector4,
} from "three";
import type { Staging, Surface } from "../../protocol";
import { LAYER, type Materials } from "./materials";
import { Heightfield } from "./heightfield";
import fragment from "./shaders/ground.frag?raw";
import vertex from "./shaders/ground.vert?raw";
import paving from "./shaders/paving.glsl?raw";
import groundMapGlsl from "./shaders/ground-map.glsl?raw";

/** In the order of `paving.glsl`. */
const SURFACES: readonly Surface[] = ["flags", "gravel", "earth", "boards"];

export class Ground extends Group {
  readonly heightfield: Heightfield;
  readonly bounds: Box3;
  /** The uniforms of `ground-map.glsl`. */
  readonly uniforms;
  private readonly mesh: Mesh<BufferGeometry, ShaderMaterial>;
  private readonly depthOnly = new MeshBasicMaterial({ colorWrite: false });

  /** `map` is the bytes of core's `GroundMap`. */
  constructor(
    materials: Materials,
    private readonly staging: Staging,
    grid: BufferGeometry,
    private readonly surroundings: BufferGeometry,
    private readonly map: Uint8Array,
  ) {
    super();
    this.heightfield = new Heightfield(grid);
    const { min, max } = (this.bounds = grid.boundingBox ?? new Box3());
    const texture = new DataTexture(map, ...staging.map);
    texture.minFilter = texture.magFilter = LinearFilter;
    texture.needsUpdate = true;
    this.uniforms = {
      groundMap: { value: texture },
      groundBox: { value: new Vector4(min.x, min.z, max.x - min.x, max.z - min.z) },
    };
    const pavings = staging.pavings.map(({ colour, surface }) => new Vector4(...colour, SURFACES.indexOf(surface)));
    const ownUniforms = { ...this.uniforms, pavings: { value: pavings } };
    const defines = { SUNNY: staging.sun !== null, PAVINGS: pavings.length > 0 && pavings.length };
    const material = materials.make(vertex, groundMapGlsl + (pavings.length ? paving : "") + fragment, ownUniforms, { defines });
    this.mesh = new Mesh(grid, material);
    // Drawn after the bodies, so that the depth test skips the ground behind them.
    for (const mesh of [this.mesh, new Mesh(surroundings, material)]) this.add(Object.assign(mesh, { renderOrder: 1 }));
    if (!this.heightfield.isFlat && !staging.sun) {
      // A depth-only copy of the terrain lets hills hide the planar shadows behind them.
      const occluder = new Mesh(grid, this.depthOnly);
      occluder.layers.set(LAYER.shadow);
      occluder.renderOrder = -1;
      this.add(occluder);
    }
  }

  /** The paved surface at an x and z, if there is one. */
  surface(x: number, z: number): Surface | undefined {
    const [box, [columns, rows]] = [this.uniforms.groundBox.value, this.staging.map];
    const at = 4 * (Math.floor(((z - box.y) / box.w) * rows) * columns + Math.floor(((x - box.x) / box.z) * columns));
    return this.map[at] < 128 ? this.staging.pavings[this.map[at + 1]].surface : undefined;
  }

  /** The first point at which a ray hits the ground. */
  hit(raycaster: Raycaster): Vector3 | undefined {
    return raycaster.intersectObject(this.mesh).at(0)?.point;
  }

  release(): void {
    const { mesh, surroundings, depthOnly, uniforms } = this;
    for (const resource of [mesh.geometry, mesh.material, surroundings, depthOnly, uniforms.groundMap.value]) resource.dispose();
  }
}
