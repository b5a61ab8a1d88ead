/** Decodes the bytes of core's `Scenery::to_bytes` into the static scene: lighting, terrain, walls and ground cover. */

import { type BufferGeometry, Group, InstancedMesh, Matrix4, Mesh, type ShaderMaterial, Vector3 } from "three";
import { readJson, readSections } from "../../bytes";
import type { Staging } from "../../protocol";
import { SpringArm } from "./spring-arm";
import { MeshLods, type PixelSize } from "./lod";
import { isOutlined, readGeometry } from "./geometry";
import { Ground } from "./ground";
import { Grass } from "./grass";
import { LAYER, type Materials, PASSES, type Pass } from "./materials";

/** Ground cover is instanced in square tiles this many metres wide, so that it can be frustum-culled. */
const TILE = 11;
/** With a fixed sun, ground cover casts a shadow if its radius is over this many metres. */
const MIN_CASTER_RADIUS = 0.4;

export class Scenery extends Group {
  staging?: Staging;
  ground?: Ground;
  grass?: Grass;
  /** What is walked on, if the world has a level. */
  level?: Mesh;
  springArm = new SpringArm([]);
  private readonly lodSets: MeshLods[] = [];
  private readonly staticMeshes: BufferGeometry[] = [];
  /** The tiles whose level of detail depends on their distance. */
  private readonly tiles: [InstancedMesh, MeshLods][] = [];
  private readonly passes: [Pass, ShaderMaterial][];
  private readonly levelMaterial: ShaderMaterial;

  constructor(private readonly materials: Materials) {
    super();
    this.passes = PASSES.map((pass) => [pass, materials.body(pass)]);
    this.levelMaterial = materials.body("surface", undefined, true);
  }

  /** If the level is drawn from its own file, its triangles here are only for the camera and the pointer. */
  load(bytes: Uint8Array, hasLevelFile: boolean): void {
    this.unload();
    const [json, grid, surroundings, map, ...meshes] = readSections(bytes);
    const staging = (this.staging = readJson<Staging>(json));
    const { shared } = this.materials;
    for (const name of ["sky", "haze", "patches", "shade", "accent"] as const) shared[name].value.set(...staging[name]);
    shared.sunny.value = staging.sun !== null;
    if (staging.sun) {
      shared.sun.value.set(...staging.sun.toward);
      shared.sunlight.value.set(...staging.sun.colour);
    }

    this.add((this.ground = new Ground(this.materials, staging, readGeometry(grid), readGeometry(surroundings), map)));
    if (staging.lawn > 0) this.add((this.grass = new Grass(this.materials, this.ground, staging.lawn)));
    for (let at = 0; at < meshes.length; at += 2) {
      const [geometry, placements] = [readGeometry(meshes[at]), new Float32Array(meshes[at + 1].slice().buffer)];
      if (placements.length) this.addInstanced(new MeshLods(geometry), placements);
      else if (at === 0 && staging.level) this.addLevel(geometry, hasLevelFile);
      else this.addStatic(geometry);
    }
    this.springArm = new SpringArm(staging.barriers, this.level);
  }

  unload(): void {
    for (const child of this.children) if (child instanceof InstancedMesh) child.dispose();
    for (const resource of [...this.lodSets.splice(0), ...this.staticMeshes.splice(0)]) resource.dispose();
    this.tiles.length = 0;
    this.ground?.release();
    this.grass?.release();
    this.ground = this.grass = this.staging = this.level = undefined;
    this.clear();
  }

  updateLods(pixelSize: PixelSize): void {
    for (const [tile, lods] of this.tiles) {
      const bounds = tile.boundingSphere;
      if (bounds) tile.geometry = lods.at(pixelSize(bounds.center, bounds.radius));
    }
  }

  /** Adds a mesh that is already in world space. It has no single base to project from, so it casts no planar shadow. */
  private addStatic(geometry: BufferGeometry, passes = this.passes): void {
    this.staticMeshes.push(geometry);
    for (const [pass, material] of passes) {
      if (pass === "outline" ? !isOutlined(geometry) : pass === "shadow" && !this.staging?.sun) continue;
      const mesh = new Mesh(geometry, material);
      mesh.layers.set(LAYER[pass]);
      this.add(mesh);
    }
  }

  private addLevel(geometry: BufferGeometry, hasFile: boolean): void {
    this.level = new Mesh(geometry, this.levelMaterial);
    this.addStatic(geometry, hasFile ? [] : [["surface", this.levelMaterial], ...this.passes.filter(([pass]) => pass === "shadow")]);
  }

  private addInstanced(lods: MeshLods, placements: Float32Array): void {
    this.lodSets.push(lods);
    if (!lods.finest.index?.count) return;
    const tiles = new Map<string, Matrix4[]>();
    for (let first = 0; first < placements.length; first += 5) {
      const [x, y, z, heading, scale] = placements.subarray(first, first + 5);
      const key = `${Math.floor(x / TILE)} ${Math.floor(z / TILE)}`;
      const instances = tiles.get(key) ?? [];
      const size = new Vector3().setScalar(scale);
      instances.push(new Matrix4().makeRotationY(heading).scale(size).setPosition(x, y, z));
      tiles.set(key, instances);
    }
    // Grass and flowers have no outline, and too little bulk for a shadow to be worth its cost.
    const [outline, sunny] = [isOutlined(lods.finest), Boolean(this.staging?.sun)];
    const drawn = { surface: true, outline, shadow: sunny ? lods.radius > MIN_CASTER_RADIUS : outline };
    for (const instances of tiles.values()) {
      for (const [pass, material] of this.passes.filter(([pass]) => drawn[pass])) {
        const tile = new InstancedMesh(lods.coarsest, material, instances.length);
        instances.forEach((matrix, index) => tile.setMatrixAt(index, matrix));
        tile.layers.set(LAYER[pass]);
        tile.matrixAutoUpdate = false;
        tile.computeBoundingSphere();
        if (pass !== "shadow" || sunny) this.tiles.push([tile, lods]);
        this.add(tile);
      }
    }
  }
}
