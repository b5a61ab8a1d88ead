// Real frames with bytes spoilt at random. A reader throws, or gives no more than its bytes could hold.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import WebSocket from "ws";
import { play } from "./harness.js";
import { source } from "./source.js";

const { readFrame } = await source("frame.ts");
const { FigureReader } = await source("render/3d/figure-reader.ts");
const { readGeometry } = await source("render/3d/geometry.ts");
const { readBatches } = await source("render/2d/instances.ts");
const { readSpriteTexture } = await source("render/2d/sprite-texture.ts");

const ROUNDS = Number(process.env.LIVELING_MUTATIONS ?? 300);

async function firstFrame(world) {
  const server = await play(world, "--paused", "--no-save");
  const socket = new WebSocket(`${server.address.replace("http", "ws")}worlds/${world}/socket`);
  const [bytes] = await once(socket, "message");
  socket.close();
  await server.stop();
  return new Uint8Array(bytes);
}

/** Lengths and counts stand near the start, so most of the damage goes there. */
function fuzz(sound, read) {
  let [state, refused] = [1, 0];
  const roll = (below) => (state = (state * 48271) % 2147483647) % below;
  assert.ok(read(sound.slice()) > 0);
  for (let round = 0; round < ROUNDS; round++) {
    const bytes = sound.slice(0, roll(4) ? sound.length : roll(sound.length));
    const at = roll(roll(3) ? 24 : sound.length);
    bytes.fill(roll(2) ? 255 : roll(256), at, at + 1 + roll(3));
    let size = 0;
    try {
      size = read(bytes);
    } catch {
      refused++;
    }
    assert.ok(size <= 256 * sound.length, `round ${round} gave ${size} numbers`);
  }
  assert.ok(refused > 0 && refused < ROUNDS, `${refused} were refused`);
}

test("a solid world's frames", async (t) => {
  // three.js prints the whole of a mesh that has a NaN.
  t.mock.method(console, "error", () => {});
  const bytes = await firstFrame("meadow");
  const { sections, bodies, meshes } = readFrame(bytes.buffer);
  fuzz(bytes, (spoilt) => readFrame(spoilt.buffer).sections.length);
  fuzz(sections[meshes[0][1]], (spoilt) => readGeometry(spoilt).index.count);
  fuzz(sections[bodies], (spoilt) => [...new FigureReader().read(spoilt).values()].reduce((sum, { bones }) => sum + bones.length, 0));
});

test("a flat world's frames", async () => {
  const { sections, bodies, meshes } = readFrame((await firstFrame("aquarium")).buffer);
  fuzz(sections[bodies], (spoilt) => readBatches(spoilt).reduce((sum, { words }) => sum + words.length, 0));
  fuzz(sections[meshes[0][1]], (spoilt) => {
    const { width, height } = readSpriteTexture(spoilt).picture.image;
    return width * height;
  });
});
