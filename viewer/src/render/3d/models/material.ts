/** Fits an artist's material into the world: its copies' poses, and the world's shadows and fog. Its own shading is untouched. */

import { CustomBlending, DoubleSide, type Material, MaxEquation, MeshBasicMaterial, type MeshStandardMaterial, type WebGLProgramParametersWithUniforms } from "three";
import type { Uniforms } from "../../uniforms";
import fragmentHead from "../shaders/model.frag?raw";
import vertexHead from "../shaders/model.vert?raw";
import scene from "../shaders/scene.glsl?raw";

/** A level is walked on, so it takes planar shadows and casts none. */
export type Role = "figure" | "level";

interface Posing {
  readonly uniforms: Uniforms;
  readonly skinned: boolean;
}

/** Each piece of three.js's shaders that is replaced, with what takes its place. */
const VERTEX = {
  "void main() {": "void main() { mat4 pose = readPose();",
  "#include <morphinstance_vertex>": "",
  "#include <skinbase_vertex>": "",
  "#include <skinnormal_vertex>": `objectNormal = posedNormal(pose, objectNormal);
    #ifdef USE_TANGENT
    objectTangent = normalize(mat3(modelMatrix) * mat3(pose) * objectTangent);
    #endif`,
  "#include <skinning_vertex>": "transformed = posedPosition(pose, transformed);",
};
const FRAGMENT = {
  "void main() {": "void main() { lookAround();",
  "#include <lights_pars_begin>": `#include <lights_pars_begin>
    #define getDirectionalLightInfo(source, light) getDirectionalLightInfo(source, light); light.color *= sunShare`,
  // A toon material takes no light from an environment map.
  "getAmbientLightIrradiance( ambientLightColor )": "PI * ambience",
  "#include <fog_fragment>": "gl_FragColor = inWorld(gl_FragColor);",
};

function patch(material: Material, { uniforms, skinned }: Posing, defines: string[]): void {
  const [ownKey, ownPatch] = [material.customProgramCacheKey(), material.onBeforeCompile.bind(material)];
  const head = [...defines, ...(skinned ? ["SKINNED"] : [])].map((name) => `#define ${name}\n`).join("");
  const replaced = (source: string, pieces: Record<string, string>) =>
    Object.entries(pieces).reduce((text, [piece, ours]) => text.replaceAll(piece, ours), source);
  material.customProgramCacheKey = () => ownKey + head;
  material.onBeforeCompile = (shader: WebGLProgramParametersWithUniforms, renderer) => {
    ownPatch(shader, renderer);
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = head + scene + vertexHead + replaced(shader.vertexShader, VERTEX);
    shader.fragmentShader = head + scene + fragmentHead + replaced(shader.fragmentShader, FRAGMENT);
  };
}

export function surfaceMaterial(own: Material, posing: Posing, role: Role): Material {
  const material = own.clone();
  patch(material, posing, role === "level" ? ["LEVEL"] : []);
  return material;
}

/** What is cut out of a surface casts no shadow, and nor does what is mostly clear. */
export function shadowMaterial(own: Material, posing: Posing, role: Role, sunny: { value: boolean }): Material {
  const { map = null, alphaTest, transparent, opacity } = own as Partial<MeshStandardMaterial> & Material;
  const cutoff = transparent ? 0.5 : alphaTest;
  const material = new MeshBasicMaterial({ side: DoubleSide, blending: CustomBlending, blendEquation: MaxEquation, alphaTest: cutoff });
  if (cutoff > 0) Object.assign(material, { map, opacity });
  // The shadow map needs only depth. So do a level's planar shadows, where it hides those on the floors below.
  material.onBeforeRender = () => (material.colorWrite = !(material.depthWrite = sunny.value || role === "level"));
  patch(material, posing, role === "level" ? ["SHADOW", "LEVEL"] : ["SHADOW"]);
  return material;
}
