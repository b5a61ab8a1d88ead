/** Creates the 3D materials, and owns the uniforms that they all share. */

import {
  BackSide,
  Color,
  CustomBlending,
  DoubleSide,
  MaxEquation,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  type ShaderMaterialParameters,
  type Texture,
  Vector2,
  Vector3,
  Vector4,
} from "three";
import type { Uniforms } from "../uniforms";
import { ShadowMap } from "./shadow-map";
import { lightingUniforms } from "./lighting";
import { MAX_MORPHS } from "./morphs";
import bodyFragment from "./shaders/body.frag?raw";
import bodyVertex from "./shaders/body.vert?raw";
import morph from "./shaders/morph.glsl?raw";
import person from "./shaders/person.glsl?raw";
import scene from "./shaders/scene.glsl?raw";
import fullscreenVertex from "./shaders/fullscreen.vert?raw";

/** Core's `MAX_BONES`. */
export const MAX_BONES = 64;

/** A body is drawn once in each pass. */
export const PASSES = ["surface", "outline", "shadow"] as const;
export type Pass = (typeof PASSES)[number];

/** The camera layer on which a pass is drawn. */
export const LAYER: Record<Pass, number> = { surface: 0, outline: 0, shadow: 1 };

const SETTINGS: Record<Pass, ShaderMaterialParameters> = {
  surface: {},
  outline: { side: BackSide },
  // Where planar shadows overlap, the darker one shows.
  shadow: { side: DoubleSide, blending: CustomBlending, blendEquation: MaxEquation, depthWrite: false },
};

export class Materials {
  readonly shadowMap = new ShadowMap();
  /** The uniforms of `scene.glsl`. */
  readonly shared = {
    sky: { value: new Vector3(1, 1, 1) },
    haze: { value: new Vector3(1, 1, 1) },
    patches: { value: new Vector3() },
    shade: { value: new Vector3() },
    accent: { value: new Vector3() },
    sun: { value: new Vector3() },
    hazeRange: { value: new Vector2() },
    dissolveDistance: { value: 0 },
    /** The middle and the radius of the circle above which nothing is drawn. */
    cutaway: { value: new Vector4() },
    screen: { value: new Vector2() },
    ...lightingUniforms(),
    time: { value: 0 },
    wind: { value: 0 },
    /** The selection ring's middle and radius. A radius of 0 hides it. */
    ring: { value: new Vector4() },
    ambience: { value: new Color() },
    transparent: { value: false },
    shadows: { value: null as Texture | null },
    ...this.shadowMap.uniforms,
  };

  /** A material whose shaders can use `scene.glsl`. */
  make(vertex: string, fragment: string, ownUniforms: Uniforms, settings: ShaderMaterialParameters = {}) {
    return new ShaderMaterial({
      vertexShader: scene + vertex,
      fragmentShader: scene + fragment,
      uniforms: { ...this.shared, ...ownUniforms },
      ...settings,
    });
  }

  /** A material for a figure or for scenery. It is skinned if `ownUniforms` has `bones`, and morphed if it has `morphs`. */
  body(pass: Pass, ownUniforms: Uniforms = { altitude: { value: 0 }, slope: { value: new Vector2() } }, isLevel = false): ShaderMaterial {
    const defines = {
      [pass.toUpperCase()]: true,
      LEVEL: isLevel,
      BONES: "bones" in ownUniforms && MAX_BONES,
      MORPHS: "morphs" in ownUniforms && MAX_MORPHS,
    };
    const material = this.make(morph + bodyVertex, person + bodyFragment, ownUniforms, { ...SETTINGS[pass], defines });
    // The shadow map needs only depth, and planar shadows need only colour.
    const { sunny } = this.shared;
    if (pass === "shadow") material.onBeforeRender = () => (material.colorWrite = !(material.depthWrite = sunny.value));
    return material;
  }

  /** A quad at the far plane, which fills whatever of the screen is still empty. */
  fullscreenQuad(fragment: string, ownUniforms: Uniforms): Mesh<PlaneGeometry, ShaderMaterial> {
    const quad = new Mesh(new PlaneGeometry(2, 2), this.make(fullscreenVertex, fragment, ownUniforms));
    quad.frustumCulled = false;
    quad.renderOrder = 2;
    return quad;
  }
}
