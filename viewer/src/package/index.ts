/** The package's main entry: the headless API, which runs a world with no rendering. */

import type { Engine } from "../engine/engine";
import { loadFromDisk, loadFromMemory, loadFromUrl, resolveSource, type LoadedWorld } from "../engine/loading";
import { node, nodeDisk, toPosixPath } from "../engine/node";
import { engineModule } from "./wasm";
import { WorldError } from "./error.js";
import type { Being, Input, Value, WorldEvent } from "./types.js";

export { WorldError };
export type * from "./types.js";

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
}

/** A running world. A call that it rejects throws a `WorldError`, and leaves the world unchanged. */
export interface World {
  /** Seconds since it was spawned. */
  readonly time: number;
  /** A sentence for each thing in the snapshot that was lost because the world's files have changed. */
  readonly losses: readonly string[];
  /** Takes `count` steps, each a thirtieth of a second. The default is one. */
  step(count?: number): void;
  /** Sends an input, which takes effect in the next step. Returns the id of the being that it added, if any. */
  send(input: Input): number | null;
  /** What happened in the last call of `step`, and in the inputs that were sent just before it. */
  events(): WorldEvent[];
  /** Every being (agent), without the things. */
  beings(): Being[];
  things(): Being[];
  /** The x, y and z of each of `beings`, in that order. It is much faster than `beings`. */
  positions(): Float32Array;
  /**
   * A field of a being or a thing, or a built-in property such as `holding`, with a number in base units. Null if it has no
   * value, as when the being has gone or only other kinds have the field. A name that the world does not have is refused.
   */
  field(id: number, name: string): Value | null;
  /** A sentence for each thing that it has had to leave undone, such as a runaway rule. A sound world has none. */
  warnings(): string[];
  /** A snapshot, which this release and every later one can load, as can `liveling import`. */
  save(): Uint8Array;
  /** A hash of the whole state, as `liveling run --json` prints it. */
  hash(): string;
  /** Frees the world's memory. Nothing else may be called afterwards. */
  dispose(): void;
}

/** Loads a world's files and spawns it, or restores it from a snapshot. */
export async function load(source: Source, options: Options = {}): Promise<World> {
  const { seed, scale, dials = {}, clock, files, snapshot } = options;
  const { engine } = await loadSource(source, files);
  const [{ time, losses }] = engine.call("open", { spawn: { seed: seed?.toString(), scale, dials: Object.entries(dials), clock } }, snapshot);
  return wrapEngine(engine, time, losses);
}

async function loadSource(source: Source, files?: readonly string[]): Promise<LoadedWorld> {
  const module = await engineModule();
  if (typeof source !== "string" && !(source instanceof URL)) return loadFromMemory(module, source);
  const src = String(source);
  if (node && !/^https?:/i.test(src)) return loadFromDisk(module, nodeDisk(node), toPosixPath(node, /^file:/i.test(src) ? new URL(src) : src));
  const base = typeof document === "object" ? document.baseURI : node ? src : location.href;
  return loadFromUrl(module, { src: resolveSource(src, base), files });
}

function wrapEngine(engine: Engine | null, time: number, losses: readonly string[]): World {
  const call: Engine["call"] = (...args) => {
    if (!engine) throw new WorldError("this world has been disposed of");
    return engine.call(...args);
  };
  return {
    get time() {
      return time;
    },
    losses,
    step(count = 1) {
      if (count !== count >>> 0) throw new WorldError(`\`step\` takes a whole number of steps, not ${count}`);
      [time] = call("step", { count });
    },
    send: (input) => call("send", { input })[0],
    events: () => call("events", {})[0],
    beings: () => call("beings", { things: false })[0],
    things: () => call("beings", { things: true })[0],
    positions: () => new Float32Array(call("positions", {})[1].buffer),
    field: (id, name) => call("field", { id, name })[0],
    warnings: () => call("warnings", {})[0],
    save: () => call("snapshot", {})[1],
    hash: () => call("hash", {})[0],
    dispose: () => void (engine = null),
  };
}
