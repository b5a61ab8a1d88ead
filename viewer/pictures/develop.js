// Renders the contact sheets that `cargo xtask pictures` describes in a folder, with the viewer's own renderer.
//
// Usage: CHROMIUM=path node pictures/develop.js FOLDER

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { createServer } from "vite";

/** Runs in the page. Returns the contact sheet as a data URL. */
async function drawContactSheet({ columns, cell: [width, height], reel }) {
  const { readFrame } = await import("/src/frame.ts");
  const { RENDERERS } = await import("/src/render/renderer.ts");
  const { DEFAULT_EFFECTS } = await import("/src/effects.ts");
  const canvas = document.createElement("canvas");
  let renderer;

  const sheet = document.createElement("canvas");
  sheet.width = width * columns;
  sheet.height = height * Math.ceil(reel.flatMap(({ orbits }) => orbits).length / columns);
  const context = sheet.getContext("2d");
  Object.assign(context, { font: "13px sans-serif", textAlign: "center", strokeStyle: "#fff8ec", lineWidth: 3 });
  context.fillStyle = "#fff8ec";
  context.fillRect(0, 0, sheet.width, sheet.height);
  context.fillStyle = "#000";
  let drawn = 0;
  for (const { file, orbits, fieldOfView = Math.PI / 6, caption = "" } of reel) {
    const frame = readFrame(await (await fetch(`/${file}`)).arrayBuffer());
    if (!renderer) {
      renderer = new RENDERERS[frame.page.space](canvas);
      renderer.resize(width, height, 1.5);
    }
    renderer.receive(frame);
    while (renderer.isLoading) await new Promise((resolve) => setTimeout(resolve, 20));
    for (const orbit of orbits) {
      const framePair = { from: frame, to: frame, alpha: 1 };
      renderer.draw({ framePair, orbit, fieldOfView, area: [0, 0, 1, 1], reducedMotion: false, effects: DEFAULT_EFFECTS });
      const [column, row] = [drawn % columns, Math.floor(drawn++ / columns)];
      context.drawImage(canvas, column * width, row * height, width, height);
      context.strokeText(caption, (column + 0.5) * width, (row + 1) * height - 7);
      context.fillText(caption, (column + 0.5) * width, (row + 1) * height - 7);
    }
  }
  return sheet.toDataURL("image/jpeg", 0.9);
}

const folder = process.argv[2];
const server = await createServer({
  publicDir: folder,
  logLevel: "warn",
  server: { host: "127.0.0.1", port: 0, hmr: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
await server.listen();
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
try {
  const page = await browser.newPage();
  page.on("console", (message) => {
    if (message.type() !== "error") return;
    console.error(message.text());
    process.exitCode = 1;
  });
  await page.goto(`${server.resolvedUrls.local[0]}pictures/blank.html`);
  for (const sheet of JSON.parse(await readFile(join(folder, "sheets.json"), "utf8"))) {
    const picture = await page.evaluate(drawContactSheet, sheet);
    await writeFile(sheet.file, picture.split(",")[1], "base64");
    console.log(sheet.file);
  }
} finally {
  await browser.close();
  await server.close();
}
