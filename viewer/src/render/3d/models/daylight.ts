/** The world's light as three.js's own materials take it: a sun, and an environment map of the sky and the ground. */

import { Color, DataTexture, DataUtils, DirectionalLight, EquirectangularReflectionMapping, HalfFloatType, LinearFilter, RGBAFormat, SRGBColorSpace } from "three";
import type { Staging } from "../../../protocol";

const MAP = { width: 64, height: 32 };
/** The cosine of the sun's angle to a surface that then shows its own colour. */
const USUAL_COSINE = 0.9;

const linear = ([red, green, blue]: readonly number[]) => new Color().setRGB(red, green, blue, SRGBColorSpace);

export class Daylight {
  readonly sun = new DirectionalLight();
  readonly environment: DataTexture;
  /** The environment's mean. What is in shade gets this alone, and so is as dark as a generated body is there. */
  readonly ambience: Color;

  constructor({ shade, sun }: Pick<Staging, "shade" | "sun">) {
    // The look's shade is a strong tint, which would hide an artist's own colours.
    const tint = linear(shade);
    const grey = (tint.r + tint.g + tint.b) / 3;
    this.ambience = tint.lerp(new Color(grey, grey, grey), 0.5);
    this.sun.color = (sun ? linear(sun.colour).multiplyScalar(1.12) : new Color(1, 0.98, 0.95)).sub(this.ambience);
    this.sun.intensity = Math.PI / USUAL_COSINE;
    // If a pass saw no light, three.js would look for every material's program again.
    this.sun.layers.enableAll();

    const texels = new Uint16Array(4 * MAP.width * MAP.height);
    for (let texel = 0; texel < MAP.width * MAP.height; texel++) {
      const up = -Math.cos((Math.PI * (Math.floor(texel / MAP.width) + 0.5)) / MAP.height);
      // It is brighter to one side, so that the walls of a room differ.
      const side = Math.sqrt(1 - up * up) * Math.cos((2 * Math.PI * texel) / MAP.width + 0.6);
      const { r, g, b } = this.ambience.clone().multiplyScalar(1 + 0.5 * up + 0.25 * side);
      texels.set([r * (1 - 0.05 * up), g, b * (1 + 0.1 * up), 1].map((part) => DataUtils.toHalfFloat(part)), 4 * texel);
    }
    this.environment = new DataTexture(texels, MAP.width, MAP.height, RGBAFormat, HalfFloatType, EquirectangularReflectionMapping);
    this.environment.minFilter = this.environment.magFilter = LinearFilter;
    this.environment.needsUpdate = true;
  }
}
