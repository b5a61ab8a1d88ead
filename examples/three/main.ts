/** A small three.js game with its own level, physics and player, and liveling's townsfolk. */

import { load, WorldError } from "liveling";
import { Beings, levelOf } from "liveling/three";
import * as THREE from "three";
import { Capsule } from "three/addons/math/Capsule.js";
import { Octree } from "three/addons/math/Octree.js";
import text from "../worlds/courtyard/world.toml?raw";

/** The middle, the size and the colour of each box. */
const BOXES: [THREE.Vector3Tuple, THREE.Vector3Tuple, string][] = [
  [[0, -0.25, 0], [20, 0.5, 16], "#b8a887"],
  [[0, 1, -2.5], [0.5, 2, 11], "#cc8c6b"],
  [[0, 1, -8], [20, 2, 0.5], "#cc8c6b"],
  [[-4, 0.45, 1], [2, 0.9, 0.8], "#805433"],
  [[-4, 0.98, 1], [1.6, 0.16, 0.5], "#cc3326"],
  [[5, 1.1, -4.6], [0.2, 2.2, 0.2], "#805433"],
  [[5, 2.1, -4.35], [0.35, 0.4, 0.35], "#e6b333"],
];
const MARKERS: Record<string, THREE.Vector3Tuple> = { stall: [-4, 0, 1], bell: [5, 0, -3.8], gate: [-4, 0, 6.5] };

const level = new THREE.Group();
for (const [middle, size, color] of BOXES) {
  const box = new THREE.Mesh(new THREE.BoxGeometry(...size).translate(...middle), new THREE.MeshStandardMaterial({ color }));
  level.add(Object.assign(box, { castShadow: true, receiveShadow: true }));
}
for (const [name, at] of Object.entries(MARKERS)) level.add(Object.assign(new THREE.Object3D().translateX(at[0]).translateZ(at[2]), { name }));

const sun = Object.assign(new THREE.DirectionalLight("white", 2), { castShadow: true });
sun.position.set(-5, 9, 6);
Object.assign(sun.shadow.camera, { left: -12, right: 12, top: 12, bottom: -12 });
Object.assign(sun.shadow, { normalBias: 0.03, mapSize: new THREE.Vector2(2048, 2048) });
const scene = Object.assign(new THREE.Scene().add(level, sun, new THREE.AmbientLight("white", 1.4)), { background: new THREE.Color("#b3d1eb") });
const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight);
camera.position.set(-4.5, 4.6, 10.5);
camera.lookAt(-1.8, 0.4, 1);
export const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

export const solidLevel = levelOf(level);
export const world = await load({ "world.toml": text }, {
  level: solidLevel,
  functions: { is_shaded: ({ at }) => (at as number[])[0] > 0 },
  steps: { ring_bell: ({ arguments: { strokes } }) => new Promise((done) => setTimeout(done, 800 * Number(strokes))) },
  record: true,
});
export const beings = new Beings(world);
scene.add(beings);

// The player and the guard are moved by this game's physics, and the townsfolk by liveling.
function drive(id: number | null, turned: boolean): { id: number; object: THREE.Object3D } {
  const [being, object] = [id === null ? null : world.get(id), new THREE.Object3D()];
  if (!being) throw new Error("the world lacks someone");
  object.position.set(...being.position);
  beings.bind(being.id, object, { driven: true, turned, body: "generated" });
  return { id: being.id, object };
}
export const player = drive(world.send({ visitor: "You", action: "join" }), true);
export const guard = drive(world.find("guard"), false);

const solids = new Octree().fromGraphNode(level);
function walk({ position }: THREE.Object3D, velocity: THREE.Vector3, seconds: number): void {
  position.addScaledVector(velocity, seconds).clamp(new THREE.Vector3(-9.5, 0, -7.5), new THREE.Vector3(9.5, 0, 7.5));
  const hit = solids.capsuleIntersect(new Capsule(position.clone().setY(0.3), position.clone().setY(1.4), 0.25));
  if (hit) position.addScaledVector(hit.normal, hit.depth).setY(0);
}

const [held, help] = [new Set<string>(), document.querySelector("#help")];
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("keydown", ({ code }) => {
  held.add(code);
  try {
    if (code !== "KeyX") return;
    world.send({ visitor: "You", action: "steal" });
    help?.replaceChildren("You take an apple.");
  } catch (error) {
    if (!(error instanceof WorldError) || error.kind !== "declined") throw error;
    help?.replaceChildren(error.message);
  }
});

const bubbles = new Map<number, HTMLElement>();
beings.addEventListener("happen", ({ who: [speaker], speech }) => {
  if (!speech) return;
  bubbles.get(speaker)?.remove();
  bubbles.set(speaker, document.body.appendChild(Object.assign(document.createElement("p"), { className: "bubble", textContent: speech.text })));
});

export function update(seconds: number): void {
  const axis = (less: string, more: string) => Number(held.has(more)) - Number(held.has(less));
  const way = new THREE.Vector3(axis("ArrowLeft", "ArrowRight"), 0, axis("ArrowUp", "ArrowDown")).setLength(1.8);
  if (way.lengthSq()) player.object.rotation.y = Math.atan2(way.x, way.z);
  walk(player.object, way, seconds);
  walk(guard.object, new THREE.Vector3(...(world.intent(guard.id)?.velocity ?? [])), seconds);
  beings.update(seconds, camera);
  for (const [id, bubble] of bubbles) {
    const head = beings.objectOf(id)?.position.clone().setY(2).project(camera);
    if (head && world.get(id)?.speech) Object.assign(bubble.style, { left: `${50 + 50 * head.x}%`, top: `${50 - 50 * head.y}%` });
    else if (bubbles.delete(id)) bubble.remove();
  }
}

export function draw(): void {
  renderer.render(scene, camera);
}

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  update(Math.min(timer.update().getDelta(), 0.1));
  draw();
});
