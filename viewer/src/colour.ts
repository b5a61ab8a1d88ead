/** Parses the `#rrggbb` colours that the host sends. */

import { Color, LinearSRGBColorSpace } from "three";

/**
 * Each channel is its byte over 255. The shaders work in sRGB, so the input is declared linear to stop three.js
 * converting it.
 */
export function parseColour(hex: string): Color {
  return new Color().setStyle(hex, LinearSRGBColorSpace);
}
