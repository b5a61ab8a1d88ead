/** Draws each emote's icon on a canvas: a soft colour, a darker outline and a cream border. */

import type { Emote } from "../../protocol";

/** An SVG path in a 100 × 100 box, and its colour. It is stroked if it has a width, and otherwise filled. */
type IconPath = readonly [path: string, colour: string, width?: number];

const disc = (x: number, y: number, radius: number) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0Z`;

const star = (x: number, y: number, radius: number) => {
  const waist = radius * 0.16;
  return `M${x} ${y - radius}Q${x + waist} ${y - waist} ${x + radius} ${y}Q${x + waist} ${y + waist} ${x} ${y + radius}
    Q${x - waist} ${y + waist} ${x - radius} ${y}Q${x - waist} ${y - waist} ${x} ${y - radius}Z`;
};

const drop = (x: number, y: number, r: number) =>
  `M${x} ${y - 2 * r}C${x + 0.3 * r} ${y - 1.3 * r} ${x + r} ${y - 0.7 * r} ${x + r} ${y}
    A${r} ${r} 0 0 1 ${x - r} ${y}C${x - r} ${y - 0.7 * r} ${x - 0.3 * r} ${y - 1.3 * r} ${x} ${y - 2 * r}Z`;

const ICONS: Record<Emote, readonly IconPath[]> = {
  heart: [["M50 86C28 72 14 58 14 42C14 20 42 16 50 36C58 16 86 20 86 42C86 58 72 72 50 86Z", "#f7708f"]],
  spark: [[star(42, 56, 32), "#ffd152"], [star(75, 26, 14), "#ffe28a"]],
  note: [
    ["M40 72V28L78 19V63M40 35L78 26", "#58bfae", 8],
    [disc(31, 74, 12) + disc(69, 65, 12), "#58bfae"],
  ],
  cloud: [
    ["M50 56L38 74H49L45 89L64 67H53L60 56Z", "#ffd152"],
    ["M28 60A15 15 0 0 1 27 30A21 21 0 0 1 66 27A17 17 0 1 1 72 60Z", "#9497b8"],
  ],
  tear: [[drop(50, 64, 22), "#7cc4f2"]],
  anger: [["M41 20Q42 42 20 41M59 20Q58 42 80 41M41 80Q42 58 20 59M59 80Q58 58 80 59", "#ee6a58", 9]],
  sleep: [["M50 20H80L50 52H80", "#8fa2ee", 9], ["M19 62H37L19 82H37", "#aebcf5", 7]],
  exclamation: [["M38 22Q50 6 62 22L56 56Q50 63 44 56Z" + disc(50, 79, 8), "#ff9f45"]],
  question: [["M33 33C33 12 68 12 68 33C68 46 50 45 50 58", "#b58be8", 11], [disc(50, 81, 7), "#b58be8"]],
};

const PIXELS = 192;
const EDGE = { colour: "#fffaf0", width: 15 };
const LINE = 5.5;

export function drawEmoteIcon(emote: Emote): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = PIXELS;
  const context = canvas.getContext("2d");
  if (!context) return canvas;
  context.scale(PIXELS / 100, PIXELS / 100);
  context.lineCap = context.lineJoin = "round";
  const drawLayer = (outset: number, paint: (colour: string) => string) => {
    for (const [outline, colour, width] of ICONS[emote]) {
      const path = new Path2D(outline);
      context.fillStyle = context.strokeStyle = paint(colour);
      context.lineWidth = (width ?? 1) + outset;
      context.stroke(path);
      if (width === undefined) context.fill(path);
    }
  };
  drawLayer(EDGE.width, () => EDGE.colour);
  drawLayer(LINE, (colour) => colour);
  drawLayer(LINE, () => "#40204080");
  drawLayer(0, (colour) => colour);

  // Light from the upper left, as on the bodies.
  const sheen = context.createRadialGradient(32, 28, 0, 32, 28, 40);
  sheen.addColorStop(0, "#ffffff50");
  sheen.addColorStop(1, "#ffffff00");
  context.globalCompositeOperation = "source-atop";
  context.fillStyle = sheen;
  context.fillRect(0, 0, 100, 100);
  return canvas;
}
