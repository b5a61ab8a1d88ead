/** The package's main entry: the headless API, which runs a world with no rendering. */

import { MemoryDisk } from "../engine/disk";
import { Engine } from "../engine/engine";
import { loadFromDisk, loadFromMemory, loadFromUrl, resolveSource, type Brought, type LoadedWorld } from "../engine/loading";
import { node, nodeDisk, toPosixPath } from "../engine/node";
import { engineModule } from "./wasm";
import { WorldError } from "./error.js";
import { wrapEngine } from "./running";
import type { Arguments, Level, Value } from "./types.js";
import type { Step, World } from "./world.js";

export { WorldError };
export type * from "./inputs.js";
export type * from "./types.js";
export type * from "./view.js";
export type * from "./world.js";

/**
 * A shipped world's name, or the URL of a `.toml` file or of a folder. In Node it may be a path.
 * An object holds the files themselves, by their paths from the world's folder.
 */
export type Source = string | URL | Readonly<Record<string, string | Uint8Array>>;

export interface Options {
  /** The random seed: a whole number from 0 to 2⁶⁴ − 1. The default is 1. */
  readonly seed?: number | bigint | string;
  /** How many patches to lay out, or how many times larger to make the one. */
  readonly scale?: number;
  /** Values for the world's dials (parameters), set before anyone is spawned. */
  readonly dials?: Readonly<Record<string, Value | null>>;
  /** The date at the first step, as in `2026-06-01T14:00:00+02:00`. A snapshot catches up to it. */
  readonly clock?: string;
  /** For the URL of a folder, its TOML files besides `world.toml`. The default is `looks.toml`, if that is there. */
  readonly files?: readonly string[];
  /** A snapshot from `save`. The world resumes from it, and `seed`, `scale` and `dials` are ignored. */
  readonly snapshot?: Uint8Array;
  /** False spawns a world whose beings keep no bonds or memories. */
  readonly memory?: boolean;
  /** Your game's own level, in place of the world's ground. */
  readonly level?: Level;
  /** The code of the world's `[host.functions]`. Each must give the same for the same arguments. Those left out use their stand-ins. */
  readonly functions?: Readonly<Record<string, (given: Arguments) => Value | null | undefined>>;
  /** The code of its `[host.steps]`, likewise. */
  readonly steps?: Readonly<Record<string, Step>>;
  /** Reads the models and pictures that are only drawn, which a `view` needs if the world has any. */
  readonly models?: boolean;
  /** Keeps each input, for `recording`. */
  readonly record?: boolean;
}

/** Loads a world's files and spawns it, or restores it from a snapshot. */
export async function load(source: Source, options: Options = {}): Promise<World> {
  const { seed, scale, dials = {}, clock, files, snapshot, memory, level, functions = {}, steps = {} } = options;
  // A snapshot of version 1 knows its world by the bytes of its models too.
  const headless = !options.models && snapshot?.[8] !== 1;
  const additions = { functions: Object.keys(functions), steps: Object.keys(steps), markers: level && (level.markers ?? []), headless };
  const { engine } = await loadSource(source, files, [additions, level && corners(level)]);
  engine.functions = Object.values(functions);
  const [{ time, losses }] = engine.call("open", { spawn: { seed: seed?.toString(), scale, dials: Object.entries(dials), clock, memory } }, snapshot);
  return wrapEngine(engine, time, losses, options);
}

/** A level as a `.glb` file. With that as a world's `ground.level`, the commands run it as your game does. */
export async function exportLevel(level: Level): Promise<Uint8Array> {
  const engine = await Engine.start(await engineModule(), new MemoryDisk());
  return engine.call("level", { markers: level.markers ?? [] }, corners(level))[1];
}

function corners({ triangles }: Level): Uint8Array {
  return new Uint8Array(Float32Array.from(triangles).buffer);
}

async function loadSource(source: Source, files: readonly string[] | undefined, brought: Brought): Promise<LoadedWorld> {
  const module = await engineModule();
  if (typeof source !== "string" && !(source instanceof URL)) return loadFromMemory(module, source, brought);
  const src = String(source);
  if (node && !/^https?:/i.test(src)) return loadFromDisk(module, nodeDisk(node), toPosixPath(node, /^file:/i.test(src) ? new URL(src) : src), brought);
  const base = typeof document === "object" ? document.baseURI : node ? src : location.href;
  return loadFromUrl(module, { src: resolveSource(src, base), files }, brought);
}
