/** Wraps one instance of the wasm engine, and encodes the calls to it. `liveling-wasm` has the other side. */

import { readJson, readSections } from "../bytes";
import { WorldError } from "../package/error";
import type { Request } from "../protocol";
import type { Input } from "../package/inputs";
import type { Arguments, ErrorKind, Marker, Mistake, Value, WorldEvent } from "../package/types";
import { handleDiskRequest, type Disk, type DiskRequest } from "./disk";

export type Bytes = Uint8Array<ArrayBuffer>;

/** How a world is spawned. */
export interface Spawn {
  readonly seed?: string;
  readonly scale?: number;
  readonly dials?: readonly (readonly [string, Value | null])[];
  readonly clock?: string;
  readonly memory?: boolean;
}

/** What a game brings to a world's files. If there are `markers`, the call's bytes are a level's triangles. */
export interface Additions {
  readonly functions?: readonly string[];
  readonly steps?: readonly string[];
  readonly markers?: readonly Marker[];
  readonly headless?: boolean;
}

/** An input that was accepted under an idempotency key, with the id of the being that it added, if any. */
export interface Applied {
  readonly key: number;
  readonly newcomer?: number;
}

type NoArguments = Record<string, never>;

/** The variants of Rust's `Call`, each as its arguments and the JSON that it returns. */
interface Calls {
  load: [{ path: string; additions?: Additions }, { name: string; edition: string }];
  level: [{ markers: readonly Marker[] }, null];
  /** `package/world.ts` has the types of these. */
  headless: [object, unknown];
  /** Restores a snapshot if the call has bytes. A `live` world follows the wall clock. */
  open: [{ spawn: Spawn; live?: boolean; saved?: boolean; paused?: boolean; applied?: Applied[] }, { losses: string[]; time: number }];
  send: [{ input: Input; once?: number }, number | null];
  applied: [NoArguments, Applied[]];
  snapshot: [NoArguments, null];
  enter: [{ viewer: number; key: string | null }, null];
  leave: [{ viewer: number }, null];
  request: [{ viewer: number; request: Request }, null];
  /** The JSON is followed by one frame for each of `viewers`. */
  tick: [NoArguments, { interval: number; viewers: number[]; gone: number[]; events: WorldEvent[]; unstored: boolean }];
  list: [{ name: string; form: string }, string];
  body: [{ id: number }, string];
  import: [NoArguments, string];
  check: [{ path: string; json: boolean }, { printed: string; failure: string | null }];
  new: [{ folder: string; from?: string }, string];
  schema: [{ folder?: string }, string];
  site: [{ world: string; output: string; spawn: Spawn; viewer: string; engine: string }, string];
}

interface Exports {
  readonly memory: WebAssembly.Memory;
  reserve(length: number): number;
  call(): void;
}

type Reply<T> = { Ok: T } | { Err: { message: string; kind: ErrorKind | null; mistakes: Mistake[] } };

export class Engine {
  private exports!: Exports;
  private reply: Bytes[] = [];
  /** The panic message, if the engine has panicked. Its memory cannot be trusted after that. */
  private crash: string | null = null;

  /** The game's functions, in the order of their names in the call `load`. */
  functions: readonly ((given: Arguments) => unknown)[] = [];
  /** What one of those threw during the call under way. The engine is told `none`, and the call then throws it. */
  private thrown: unknown[] = [];
  private isBusy = false;

  private constructor() {}

  static async start(module: WebAssembly.Module, disk: Disk): Promise<Engine> {
    const engine = new Engine();
    const host = {
      reply: (at: number, length: number) => void (engine.reply = engine.read(at, length)),
      disk(at: number, length: number) {
        const [request, bytes] = engine.read(at, length);
        engine.write(...handleDiskRequest(disk, readJson<DiskRequest>(request), bytes));
      },
      ask(at: number, length: number) {
        const [index, given] = readJson<[number, Arguments]>(engine.read(at, length)[0]);
        try {
          engine.write(JSON.stringify(engine.functions[index](given) ?? null));
        } catch (error) {
          engine.thrown.push(error);
          engine.write("null");
        }
      },
      panicked: (at: number, length: number) => void (engine.crash = readJson<string>(engine.read(at, length)[0])),
      elapsed: () => performance.now(),
      date: () => Date.now(),
      zone: () => -new Date().getTimezoneOffset(),
    };
    engine.exports = (await WebAssembly.instantiate(module, { host })).exports as unknown as Exports;
    return engine;
  }

  /** Returns the reply's JSON, followed by its binary sections. An error reply is thrown as a `WorldError`. */
  call<Name extends keyof Calls>(name: Name, args: Calls[Name][0], bytes?: Uint8Array): [Calls[Name][1], ...Bytes[]] {
    if (this.isBusy) throw new WorldError("a function cannot call its world: pass what it needs as arguments");
    if (this.crash === null) {
      this.write(JSON.stringify({ [name]: args }), bytes);
      try {
        this.isBusy = true;
        this.exports.call();
      } catch (trap) {
        this.crash ??= `${String(trap)}, as when memory runs out`;
      } finally {
        this.isBusy = false;
      }
    }
    if (this.crash !== null) throw new Error(`the engine has stopped: ${this.crash}`);
    const [json, ...rest] = this.reply.splice(0);
    if (this.thrown.length) throw this.thrown.splice(0)[0];
    const reply = readJson<Reply<Calls[Name][1]>>(json);
    if ("Err" in reply) throw new WorldError(reply.Err.message, reply.Err.mistakes, reply.Err.kind ?? undefined);
    return [reply.Ok, ...rest];
  }

  /** A message is a series of length-prefixed sections, of which the first is JSON. */
  private write(json: string, bytes?: Uint8Array): void {
    const parts = [new TextEncoder().encode(json), ...(bytes ? [bytes] : [])];
    let at = this.exports.reserve(parts.reduce((sum, part) => sum + 4 + part.length, 0)) >>> 0;
    const { buffer } = this.exports.memory;
    for (const part of parts) {
      new DataView(buffer).setUint32(at, part.length, true);
      new Uint8Array(buffer).set(part, at + 4);
      at += 4 + part.length;
    }
  }

  private read(start: number, length: number): Bytes[] {
    const message = new Uint8Array(this.exports.memory.buffer, start >>> 0, length >>> 0);
    return readSections(message).map((section) => section.slice());
  }
}
