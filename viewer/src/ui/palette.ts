/** Applies a world's palette as CSS custom properties, and picks the light or the dark theme. */

import { parseColour } from "../colour";
import type { Palette } from "../protocol";

export function applyPalette(container: HTMLElement, palette: Palette): void {
  for (const [name, colour] of Object.entries(palette)) container.style.setProperty(`--${name}`, colour);
  const [red, green, blue] = parseColour(palette.paper).multiplyScalar(255).toArray();
  container.classList.toggle("dark", 0.3 * red + 0.59 * green + 0.11 * blue < 128);
}
