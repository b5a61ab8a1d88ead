// Runs in a page. Draws a frame's first model with the viewer, and its file with three.js alone, and measures how they differ.

import { MToonMaterialLoaderPlugin } from "@pixiv/three-vrm-materials-mtoon";
import { AmbientLight, AnimationMixer, Box3, LoopOnce, Matrix4, PerspectiveCamera, Scene, Sphere, Vector3, WebGLRenderer } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { readJson, readSections } from "../src/bytes.ts";
import { DEFAULT_EFFECTS } from "../src/effects.ts";
import { readFrame } from "../src/frame.ts";
import { FigureReader } from "../src/render/3d/figure-reader.ts";
import { Daylight } from "../src/render/3d/models/daylight.ts";
import { Scene3D } from "../src/render/3d/scene.ts";

const SIDE = 200;
const FIELD_OF_VIEW = 0.5;
const canvas = document.createElement("canvas");
const ours = new Scene3D(canvas);
const theirs = new WebGLRenderer({ antialias: true, alpha: true });
const ktx2 = new KTX2Loader().detectSupport(theirs);
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(new DRACOLoader()).setKTX2Loader(ktx2);
loader.register((parser) => new MToonMaterialLoaderPlugin(parser));
// Fog, and the fading of what is near, are the world's and not the file's.
ours.materials.shared.hazeRange.value.set(1e4, 1).set = () => {};
Object.defineProperty(ours.materials.shared.dissolveDistance, "value", { get: () => 0, set: () => {} });
ours.resize(SIDE, SIDE, 1);
theirs.setSize(SIDE, SIDE);

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)).buffer;

/** The share of what either covers in which they differ plainly, and how much of the picture that is. */
function difference(sheet) {
  const [one, other] = [0, SIDE].map((x) => sheet.getImageData(x, 0, SIDE, SIDE).data);
  let [covered, differing] = [0, 0];
  for (let at = 0; at < one.length; at += 4) {
    const apart = (part) => Math.abs((one[at + part] * one[at + 3] - other[at + part] * other[at + 3]) / 255);
    covered += Number(one[at + 3] + other[at + 3] > 0);
    differing += Number(Math.max(apart(0), apart(1), apart(2), Math.abs(one[at + 3] - other[at + 3])) > 16);
  }
  return { differing: differing / covered, covered: covered / SIDE ** 2 };
}

/** The metres between where the viewer and the mixer have the node that they agree on least. */
function furthestNode(model, figure, rests, nodes) {
  const apart = ([index, bone]) => {
    const matrix = new Matrix4();
    for (let i = 0; i < 12; i++) matrix.elements[i + Math.floor(i / 3)] = figure.bones[12 * bone + i];
    return rests[index].clone().applyMatrix4(matrix).distanceTo(nodes[index].getWorldPosition(new Vector3()));
  };
  return Math.max(...model.nodes.map(apart));
}

/** `playing` has, for each figure in turn, the index of its clip. The first figure is drawn, `seconds` into that. */
export async function compare({ frames, file, playing, seconds }) {
  const reader = new FigureReader();
  const models = new Map();
  let [figures, level, staging] = [];
  ours.clear();
  ours.transparent = true;
  for (const frame of frames.map((base64) => readFrame(bytesOf(base64)))) {
    const copy = (section) => frame.sections[section].slice();
    if (frame.scenery !== null) ours.setScenery(copy(frame.scenery), frame.scenery_models);
    if (frame.scenery !== null) staging = readJson(readSections(copy(frame.scenery))[0]);
    for (const [hash, section] of frame.files) ours.addFile(hash, copy(section));
    for (const [hash, section] of frame.meshes) ours.addMesh(hash, copy(section), new Map(frame.models).get(hash));
    figures = [...reader.read(frame.sections[frame.bodies]).values()];
    for (const [hash, it] of frame.models) models.set(hash, it.models[0]);
    level ??= frame.scenery_models[0]?.model;
  }
  const modelOf = (figure) => level ?? models.get(figure.mesh);
  const model = modelOf(figures[0]);
  const { scene: root, animations, parser } = await loader.parseAsync(bytesOf(file), "");
  // Each figure has a height of its own.
  const place = ({ placing }) => new Matrix4().fromArray(placing).decompose(root.position, root.quaternion, root.scale);
  const nodes = [];
  for (const [index] of model.nodes) nodes[index] = await parser.getDependency("node", index);
  const rests = nodes.map((node) => node.getWorldPosition(new Vector3()));

  const mixer = new AnimationMixer(root);
  const apart = playing.map((clip, index) => [clip, figures[index]]).reverse().map(([clip, figure]) => {
    mixer.stopAllAction().clipAction(animations[clip]).setLoop(LoopOnce).play().clampWhenFinished = true;
    mixer.setTime(seconds);
    place(modelOf(figure));
    return furthestNode(model, figure, rests.map((rest) => rest.clone().applyMatrix4(new Matrix4().fromArray(modelOf(figure).placing))), nodes);
  });
  place(model);
  root.updateMatrixWorld();

  const { center, radius } = new Box3().setFromObject(root, true).getBoundingSphere(new Sphere());
  const eye = new Vector3(0.45, 0.45, 0.8).setLength(radius / Math.tan(FIELD_OF_VIEW / 2)).add(center);
  const camera = new PerspectiveCamera((FIELD_OF_VIEW * 180) / Math.PI, 1, 0.08, 1000);
  camera.position.copy(eye);
  camera.lookAt(center);
  const daylight = new Daylight(staging);
  daylight.sun.position.set(...staging.sun.toward);
  const scene = Object.assign(new Scene().add(root, daylight.sun), { environment: daylight.environment });
  // A toon material takes no light from an environment map, so it alone is drawn with an ambient light.
  root.traverse((it) => [it.material].flat()[0]?.isMToonMaterial && it.layers.set(1));
  root.traverse((it) => [it.material].flat().forEach((material) => material?.update?.(0)));
  const ambient = new AmbientLight(daylight.ambience, Math.PI);
  ambient.layers.set(1);
  scene.add(ambient);
  const sheet = Object.assign(document.createElement("canvas"), { width: 2 * SIDE, height: SIDE }).getContext("2d");
  for (const layer of [0, 1]) {
    camera.layers.set(layer);
    theirs.autoClear = layer === 0;
    theirs.render(scene, camera);
  }
  sheet.drawImage(theirs.domElement, SIDE, 0);

  while (ours.isLoading) await new Promise((resolve) => setTimeout(resolve, 10));
  // A figure that plays no clip breathes and sways, so it is put at rest.
  const shown = figures.slice(0, 1).map((it) => ({ ...it, position: [0, 0, 0], heading: 0, ...(!playing.length && { bones: new Float32Array(0) }) }));
  const lift = ours.scenery.ground.bounds.min.y;
  const pose = { eye: eye.setY(eye.y - lift).toArray(), target: center.setY(center.y - lift).toArray(), fieldOfView: FIELD_OF_VIEW };
  const effects = { ...DEFAULT_EFFECTS, shadows: false };
  ours.scenery.ground.visible = false;
  ours.draw({ time: 0, camera: pose, figures: shown, emotes: [], selected: null, reducedMotion: true, effects });
  sheet.drawImage(canvas, 0, 0);
  return { ...difference(sheet), apart: Math.max(0, ...apart), picture: sheet.canvas.toDataURL().split(",")[1] };
}
