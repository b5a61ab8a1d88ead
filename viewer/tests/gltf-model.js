// Validates a glTF file, and loads it into three.js to be posed.

import assert from "node:assert/strict";
import validator from "gltf-validator";
import { AnimationMixer, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** Fails on any error or warning from the validator. */
export async function load(bytes) {
  const whole = new Uint8Array(bytes);
  const { issues } = await validator.validateBytes(whole, { maxIssues: 0 });
  assert.deepEqual(issues.messages.filter(({ severity }) => severity <= 1).slice(0, 5), []);

  const { scene, animations } = await new GLTFLoader().parseAsync(whole.buffer, "");
  const clips = Object.fromEntries(animations.map((clip) => [clip.name, clip]));
  const body = scene.getObjectByName("body").getObjectByProperty("isSkinnedMesh", true);
  const mixer = new AnimationMixer(scene);
  scene.updateMatrixWorld();
  const model = {
    scene,
    clips,
    body,
    bones: body.skeleton.bones,
    /** Poses the model at a fraction of a clip's duration. */
    pose(clip, share) {
      mixer.stopAllAction();
      mixer.clipAction(clips[clip]).play();
      mixer.setTime(share * clips[clip].duration);
      scene.updateMatrixWorld();
    },
    /** The position of every `stride`th vertex of a mesh, in the current pose. */
    points(mesh = body, stride = 1) {
      const length = Math.floor(mesh.geometry.attributes.position.count / stride);
      return Array.from({ length }, (_, index) => mesh.getVertexPosition(index * stride, new Vector3()));
    },
    skinAt(clip, share) {
      model.pose(clip, share);
      return model.points(body, 7);
    },
  };
  return model;
}
