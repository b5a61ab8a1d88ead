/** Dresses the page in a world's colours. */

import type { Palette } from "../protocol";

export function applyPalette(container: HTMLElement, palette: Palette): void {
  for (const [name, colour] of Object.entries(palette)) container.style.setProperty(`--${name}`, colour);
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(palette.paper.slice(at, at + 2), 16));
  container.classList.toggle("dark", 0.3 * red + 0.59 * green + 0.11 * blue < 128);
}
