/** Dresses the page in a world's colours. */

import type { Palette } from "../protocol";

export function paint(palette: Palette): void {
  const root = document.documentElement;
  for (const [name, colour] of Object.entries(palette)) root.style.setProperty(`--${name}`, colour);
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(palette.paper.slice(at, at + 2), 16));
  root.classList.toggle("dark", 0.3 * red + 0.59 * green + 0.11 * blue < 128);
}
