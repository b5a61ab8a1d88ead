/** The three.js scene of a 3D world. It holds the meshes and draws a `SceneState`, and keeps no simulation state. */

import { MathUtils, PerspectiveCamera, Raycaster, Scene, Vector2, Vector3, WebGLRenderer } from "three";
import type { Footfall, MeshModels, SceneryModel, Surface } from "../../protocol";
import type { PixelSize } from "./lod";
import { WHOLE_CANVAS } from "../../safe-area";
import { Dust } from "./dust";
import { Emotes } from "./emotes";
import { Figures } from "./figures";
import { Footprints } from "./footprints";
import { showLighting } from "./lighting";
import { LAYER, Materials } from "./materials";
import { DebugLines } from "./debug-lines";
import { Daylight } from "./models/daylight";
import { Models } from "./models/models";
import { Scenery } from "./scenery";
import skyFragment from "./shaders/sky.frag?raw";
import { PlanarShadows } from "./planar-shadows";
import type { Point3, SceneState } from "./scene-state";

/** With no fixed sun, the light stays over the camera's left shoulder, so that no face is ever backlit. In radians. */
const SUN = { azimuth: -0.85, polar: 0.78 };
/** With a fixed sun, in metres: where the fog starts, the distance over which it hides 63%, and the far plane. */
const FOG = { start: 12, depth: 300, horizon: 1200 };
/** Leaves and passers-by dissolve near a free camera: within `fraction` of the distance to its target, up to `max` metres, or fewer for the director's. */
const DISSOLVE = { fraction: 0.6, max: 2.8, directed: 1 };

export class Scene3D {
  private readonly renderer: WebGLRenderer;
  private readonly camera = new PerspectiveCamera();
  private readonly scene = new Scene();
  private readonly materials = new Materials();
  private readonly shadows = new PlanarShadows(this.materials);
  private readonly scenery = new Scenery(this.materials);
  private readonly figures = new Figures(this.materials);
  private readonly models: Models;
  private daylight?: Daylight;
  private readonly dust = new Dust(this.materials);
  private readonly emotes = new Emotes(this.materials);
  private readonly footprints = new Footprints(this.materials);
  readonly walkable = new DebugLines(this.materials, new Vector3(0.2, 0.45, 0.85), 0.0022);
  readonly routes = new DebugLines(this.materials, this.materials.shared.accent.value, 0.006);
  private readonly clouds = { value: 0 };
  private readonly tanHalfFov = { value: new Vector2() };
  private readonly lensShift = { value: new Vector2() };

  /** Throws if the browser has no WebGL 2. */
  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.models = new Models(this.materials, this.renderer);
    const sky = this.materials.fullscreenQuad(skyFragment, { tanHalfFov: this.tanHalfFov, lensShift: this.lensShift, clouds: this.clouds });
    this.scene.add(this.scenery, this.figures, this.models, this.dust, this.emotes, sky);
    this.scene.add(this.footprints, this.walkable, this.routes);
  }

  /** Takes the canvas's size in CSS pixels, and the device pixel ratio. */
  resize(width: number, height: number, pixelRatio: number): void {
    if (width <= 0 || height <= 0) return;
    this.renderer.setDrawingBufferSize(width, height, pixelRatio);
    this.renderer.getDrawingBufferSize(this.materials.shared.screen.value);
    this.shadows.resize(width / height);
    this.materials.shadowMap.resize(Math.min(width, height) * pixelRatio);
  }

  /** Whether to leave out the sky and the ground, except for the shadows on it. */
  set transparent(transparent: boolean) {
    this.materials.shared.transparent.value = transparent;
  }

  /** Takes the bytes of core's `Scenery::to_bytes`. */
  setScenery(bytes: Uint8Array, models: readonly SceneryModel[]): void {
    this.scenery.load(bytes, models.some(({ level }) => level));
    this.models.setScenery(models);
    this.clouds.value = this.scenery.staging?.clouds ?? 0;
    this.daylight?.sun.removeFromParent();
    this.daylight?.environment.dispose();
    [this.daylight, this.scene.environment] = [undefined, null];
  }

  /** Takes the bytes of core's `Mesh::to_bytes`. */
  addMesh(key: string, bytes: Uint8Array, models?: MeshModels): void {
    this.figures.addMesh(key, bytes, models);
  }

  /** Starts to load an artist's file. */
  addFile(hash: string, glb: Uint8Array<ArrayBuffer>): void {
    this.models.addFile(hash, glb);
  }

  get isLoading(): boolean {
    return this.models.isLoading;
  }

  dropMesh(key: string): void {
    this.figures.dropMesh(key);
  }

  /** Raises dust where something landed from a height of `fall`, at the world's `time`. */
  addDust(at: Point3, fall: number, time: number): void {
    this.dust.emit(at, fall, time);
  }

  /** Adds a footprint at the world's `time`. Returns the surface and the step's position in view space, for its sound. */
  addFootstep(fall: Footfall, time: number): { surface: Surface | "grass"; viewPosition: Vector3 } {
    const { ground } = this.scenery;
    if (ground) this.footprints.stamp(fall, time, ground);
    const viewPosition = new Vector3(...fall.at).applyMatrix4(this.camera.matrixWorldInverse);
    return { surface: ground?.surface(fall.at[0], fall.at[2]) ?? "grass", viewPosition };
  }

  /** Whether the same state would now be drawn differently. */
  get needsRedraw(): boolean {
    return this.scenery.springArm.needsRedraw || this.models.needsRedraw;
  }

  draw(state: SceneState): void {
    const { shared, shadowMap } = this.materials;
    const { ground, grass, staging } = this.scenery;
    shared.time.value = state.reducedMotion ? 0 : state.time;
    shared.wind.value = state.reducedMotion ? 0 : (staging?.wind ?? 0);
    if (state.reducedMotion) this.dust.reset();
    this.dust.show(state.time);
    this.footprints.show(state.time, state.effects.footprints);
    showLighting(shared, state.lighting);
    const target = this.updateCamera(state);
    const pixel = (2 * this.tanHalfFov.value.y) / shared.screen.value.y;
    const pixelSize: PixelSize = (centre, radius) => (this.camera.position.distanceTo(centre) - radius) * pixel;
    this.models.show(this.figures.show(state.figures, pixelSize, ground?.heightfield), shared.time.value);
    this.lightModels();
    this.emotes.show(state, (id) => this.figures.topOf(id));
    this.scenery.updateLods(pixelSize);
    grass?.show(this.camera.position, pixel);
    const ring = state.selected === null ? undefined : this.figures.selectionRing(state.selected);
    shared.ring.value.fromArray(ring ?? [0, 0, 0, 0]);

    shadowMap.disable();
    if (!staging?.sun) {
      const focus = this.camera.position.distanceTo(target);
      this.shadows.draw(this.renderer, state.effects.shadows ? this.scene : new Scene(), this.camera, focus);
    } else if (ground && state.effects.shadows) {
      shadowMap.draw(this.renderer, this.scene, LAYER.shadow, shared.sun.value, ground.bounds, target);
    }
    this.renderer.render(this.scene, this.camera);
  }

  /** The figure last drawn at a point, from 0 to 1 across and down the canvas. */
  pick(x: number, y: number): number | null {
    return this.figures.pick(this.raycasterAt(x, y).ray);
  }

  /** Where the top of a figure was last drawn, from 0 to 1 across and down the canvas. */
  topOf(id: number): [number, number] | null {
    const top = this.figures.topOf(id)?.project(this.camera);
    return top && Math.abs(top.z) < 1 ? [(top.x + 1) / 2, (1 - top.y) / 2] : null;
  }

  /** The ground last drawn at a point, from 0 to 1 across and down the canvas. */
  groundAt(x: number, y: number): Point3 | null {
    const [raycaster, { level, ground }] = [this.raycasterAt(x, y), this.scenery];
    return ((level && raycaster.intersectObject(level).find(({ point }) => !this.isCutAway(point))?.point) ?? ground?.hit(raycaster))?.toArray() ?? null;
  }

  /** Drops every mesh, ready for another world. */
  clear(): void {
    this.scenery.unload();
    this.figures.unload();
    this.models.unload();
    this.footprints.reset();
    this.dust.reset();
  }

  dispose(): void {
    this.clear();
    this.renderer.dispose();
  }

  /** Generated bodies light themselves, so there are no lights until there is a model. */
  private lightModels(): void {
    const [{ staging }, { sun, ambience }] = [this.scenery, this.materials.shared];
    if (staging && !this.daylight && !this.models.isEmpty) {
      this.daylight = new Daylight(staging);
      this.scene.add(this.daylight.sun).environment = this.daylight.environment;
      ambience.value = this.daylight.ambience;
    }
    this.daylight?.sun.position.copy(sun.value);
  }

  /** Positions the camera, and the light and fog that follow it. Returns its target. */
  private updateCamera({ camera: pose, figures, reducedMotion }: SceneState): Vector3 {
    const { camera } = this;
    const { sun, sunny, hazeRange, dissolveDistance, cutaway } = this.materials.shared;
    const [eye, target] = [new Vector3(...pose.eye), new Vector3(...pose.target)];
    this.scenery.ground?.heightfield.liftCamera(eye, target);
    const back = eye.clone().sub(target);
    const focus = back.length();
    if (sunny.value) {
      hazeRange.value.set(FOG.start, FOG.depth);
    } else {
      sun.value.setFromSphericalCoords(1, SUN.polar, Math.atan2(back.x, back.z) + SUN.azimuth);
      hazeRange.value.set(focus * 1.1, focus * 2.2 + 16);
    }
    cutaway.value.fromArray(pose.cutaway ? [...pose.cutaway.at, pose.cutaway.radius] : [0, 0, 0, 0]);
    // The director finds a clear view by itself.
    const [attached, directed] = [pose.operator === "follower" || pose.operator === "visitor", pose.operator === "director"];
    if (attached) this.scenery.springArm.shorten(eye, target, reducedMotion ? null : performance.now() / 1000, (at) => this.isCutAway(at));
    else this.scenery.springArm.extend();
    if (pose.operator && !directed) this.figures.liftCamera(eye, figures);
    dissolveDistance.value = sunny.value && !attached ? Math.min(DISSOLVE.fraction * focus, directed ? DISSOLVE.directed : DISSOLVE.max) : 0;

    camera.position.copy(eye);
    camera.lookAt(target);
    camera.fov = MathUtils.radToDeg(pose.fieldOfView);
    camera.near = sunny.value || attached || directed ? Math.max(0.08, eye.distanceTo(target) * 0.02) : focus * 0.04;
    camera.far = sunny.value ? FOG.horizon : hazeRange.value.y;
    const [[left, top, width, height], { x, y }] = [pose.area ?? WHOLE_CANVAS, this.materials.shared.screen.value];
    camera.setViewOffset(width * x, height * y, -left * x, -top * y, x, y);
    const projection = camera.projectionMatrix.elements;
    this.tanHalfFov.value.set(1 / projection[0], 1 / projection[5]);
    this.lensShift.value.set(projection[8], projection[9]);
    return target;
  }

  private isCutAway(at: Vector3): boolean {
    const { x, y, z, w: radius } = this.materials.shared.cutaway.value;
    return at.y > y && Math.hypot(at.x - x, at.z - z) < radius;
  }

  private raycasterAt(x: number, y: number): Raycaster {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2(x * 2 - 1, 1 - y * 2), this.camera);
    return raycaster;
  }
}
