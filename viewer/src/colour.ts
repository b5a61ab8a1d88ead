/** Parses the `#rrggbb` colours that the host sends. */

import { Color, LinearSRGBColorSpace } from "three";

/** Each channel is its byte over 255. Calling the input linear stops three.js from converting it, since the shaders work in sRGB. */
export function parseColour(hex: string): Color {
  return new Color().setStyle(hex, LinearSRGBColorSpace);
}
