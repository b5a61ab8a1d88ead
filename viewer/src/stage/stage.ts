/** Draws shots in 3D. It keeps meshes and nothing of the world. */

import { MathUtils, PerspectiveCamera, Raycaster, Scene, Vector2, Vector3, WebGLRenderer } from "three";
import type { PixelSize } from "./detail";
import { Dust } from "./dust";
import { Emotes } from "./emotes";
import { Figures } from "./figures";
import { Materials } from "./materials";
import { Scenery } from "./scenery";
import skyFragment from "./shaders/sky.frag?raw";
import { Shadows } from "./shadows";
import type { Lens, Point, Shot } from "./shot";

/** The light stays over the viewer's left shoulder, so that no face is ever seen against it. */
const SUN = { aside: -0.85, fromOverhead: 0.78 };

export class Stage {
  private readonly renderer: WebGLRenderer;
  private readonly camera = new PerspectiveCamera();
  private readonly scene = new Scene();
  private readonly materials = new Materials();
  private readonly shadows = new Shadows(this.materials);
  private readonly scenery = new Scenery(this.materials);
  private readonly figures = new Figures(this.materials);
  private readonly dust = new Dust(this.materials);
  private readonly emotes = new Emotes(this.materials);
  private readonly spread = { value: new Vector2() };

  /** Throws if the browser has no WebGL 2. */
  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    const sky = this.materials.backdrop(skyFragment, { spread: this.spread });
    this.scene.add(this.scenery, this.figures, this.dust, this.emotes, sky);
  }

  /** The canvas's size in CSS pixels, and the device's pixels for each of those. */
  resize(width: number, height: number, pixelRatio: number): void {
    if (width <= 0 || height <= 0) return;
    this.renderer.setDrawingBufferSize(width, height, pixelRatio);
    this.renderer.getDrawingBufferSize(this.materials.shared.screen.value);
    this.camera.aspect = width / height;
    this.shadows.resize(this.camera.aspect);
  }

  /** Takes the bytes of core's `Scenery::to_bytes`. */
  setScenery(bytes: Uint8Array): void {
    this.scenery.load(bytes);
  }

  /** Takes the bytes of core's `Mesh::to_bytes`. */
  addMesh(key: string, bytes: Uint8Array): void {
    this.figures.addMesh(key, bytes);
  }

  dropMesh(key: string): void {
    this.figures.dropMesh(key);
  }

  /** Raises dust where something landed from a height of `fall`, at the world's `time`. */
  puff(at: Point, fall: number, time: number): void {
    this.dust.raise(at, fall, time);
  }

  draw(shot: Shot): void {
    const { shared } = this.materials;
    shared.time.value = shot.calm ? 0 : shot.time;
    shared.wind.value = shot.calm ? 0 : this.scenery.wind;
    if (shot.calm) this.dust.settle();
    this.dust.show(shot.time);
    const focus = this.aim(shot.lens);
    const pixel = (2 * this.spread.value.y) / shared.screen.value.y;
    const pixelSize: PixelSize = (centre, radius) => (this.camera.position.distanceTo(centre) - radius) * pixel;
    this.figures.show(shot.figures, pixelSize, this.scenery.relief);
    this.emotes.show(shot, (id) => this.figures.crown(id));
    this.scenery.refine(pixelSize);
    const ring = shot.selected === null ? undefined : this.figures.footprint(shot.selected);
    this.scenery.ring.fromArray(ring ?? [0, 0, 0]);

    this.shadows.draw(this.renderer, this.scene, this.camera, focus);
    this.renderer.render(this.scene, this.camera);
  }

  /** The figure last drawn at a point, from 0 to 1 across and down the canvas. */
  pick(x: number, y: number): number | null {
    return this.figures.pick(this.through(x, y).ray);
  }

  /** The ground last drawn at a point, from 0 to 1 across and down the canvas. */
  groundAt(x: number, y: number): Point | null {
    return this.scenery.hit(this.through(x, y))?.toArray() ?? null;
  }

  /** Forgets every mesh, ready for another world. */
  clear(): void {
    this.scenery.unload();
    this.figures.unload();
    this.dust.settle();
  }

  dispose(): void {
    this.clear();
    this.renderer.dispose();
  }

  /** Sets the camera, and the light and haze that follow it. Gives the distance to its target. */
  private aim(lens: Lens): number {
    const { camera } = this;
    const { sun, hazeRange } = this.materials.shared;
    const [eye, target] = [new Vector3(...lens.eye), new Vector3(...lens.target)];
    this.scenery.relief?.mount(eye, target);
    const back = eye.clone().sub(target);
    const focus = back.length();
    sun.value.setFromSphericalCoords(1, SUN.fromOverhead, Math.atan2(back.x, back.z) + SUN.aside);
    hazeRange.value.set(focus * 1.1, focus * 2.2 + 16);

    camera.position.copy(eye);
    camera.lookAt(target);
    camera.fov = MathUtils.radToDeg(lens.fieldOfView);
    camera.near = focus * 0.04;
    camera.far = hazeRange.value.y;
    camera.updateProjectionMatrix();
    this.spread.value.set(camera.aspect, 1).multiplyScalar(Math.tan(lens.fieldOfView / 2));
    return focus;
  }

  private through(x: number, y: number): Raycaster {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2(x * 2 - 1, 1 - y * 2), this.camera);
    return raycaster;
  }
}
