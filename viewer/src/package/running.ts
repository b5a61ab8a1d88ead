/** Implements `World` and `View` as calls of the engine. `liveling-wasm`'s `headless.rs` has the other side. */

import type { Bytes, Engine } from "../engine/engine";
import { WorldError } from "./error.js";
import type { Action, Report } from "./types.js";
import type { Figure, MeshPart, View } from "./view.js";
import type { Step, World } from "./world.js";

/** Gives the reply's JSON as the caller's type, and then its binary sections. */
type Ask = <Json>(name: string, args?: object, numbers?: Float64Array) => [Json, ...Bytes[]];

/** Its id and its altitude, then three vectors, each after whether it is given. */
const REPORT_LENGTH = 14;

export function wrapEngine(engine: Engine | null, time: number, losses: readonly string[], options: { steps?: Readonly<Record<string, Step>>; record?: boolean }): World {
  const call: Engine["call"] = (...args) => {
    if (!engine) throw new WorldError("this world has been disposed of");
    return engine.call(...args);
  };
  const ask: Ask = <Json>(name: string, args = {}, numbers?: Float64Array) =>
    call("headless", { [name]: args }, numbers && new Uint8Array(numbers.buffer, 0, numbers.byteLength)) as [Json, ...Bytes[]];
  const json = <Json>(name: string, args?: object) => ask<Json>(name, args)[0];
  const about = <Json>(topic: string) => (id: number) => json<Json>("about", { id, topic });
  let scratch = new Float64Array();
  const room = (length: number) => (scratch = scratch.length < length ? new Float64Array(2 * length) : scratch).subarray(0, length);

  function readInto(out: Float32Array, name: string, args: object, ids: ArrayLike<number>): void {
    const sent = room(ids.length);
    sent.set(ids);
    const values = new Float32Array(ask(name, args, sent)[1].buffer);
    if (values.length > out.length) throw new WorldError(`this needs room for ${values.length} numbers, not ${out.length}`);
    out.set(values);
  }

  function takeSteps(count: number): void {
    for (let left = count, resumed = false; left > 0 || !resumed; resumed = true) {
      let begun: Action[];
      [time, left, begun] = json<[number, number, Action[]]>("step", { count: left, resumed });
      begin(begun);
    }
  }

  /** One that throws fails its step, and does not keep the others from beginning. */
  function begin(actions: readonly Action[]): void {
    const thrown: unknown[] = [];
    for (const action of actions) {
      const finish = (outcome: unknown) => {
        // It may have been broken off meanwhile.
        if (!engine || !world.intent(action.being)?.actions.some(({ serial }) => serial === action.serial)) return;
        world.send({ action: "host.finish", being: action.being, step: action.name, failed: outcome === false });
      };
      try {
        const outcome = options.steps?.[action.name](action, world);
        if (!(outcome instanceof Promise)) finish(outcome);
        else void outcome.then(finish, (error: unknown) => (finish(false), Promise.reject(error as Error)));
      } catch (error) {
        finish(false);
        thrown.push(error);
      }
    }
    if (thrown.length) throw thrown[0];
  }

  const world: World = {
    get time() {
      return time;
    },
    losses,
    view: wrapView(ask),
    step(count = 1) {
      if (count !== count >>> 0) throw new WorldError(`\`step\` takes a whole number of steps, not ${count}`);
      takeSteps(count);
    },
    advance(seconds) {
      if (!Number.isFinite(seconds)) throw new WorldError(`\`advance\` takes a number of seconds, not ${seconds}`);
      const due = json<number>("advance", { seconds });
      takeSteps(due);
      return due;
    },
    send: (input) => call("send", { input })[0],
    report: (reports) => void ask("report", {}, pack(reports, room(REPORT_LENGTH * reports.length))),
    events: () => json("events"),
    beings: () => json("beings", { things: false }),
    things: () => json("beings", { things: true }),
    ids: () => json("ids"),
    find: (name) => json("find", { name }),
    visitor: (name) => json("visitor", { name }),
    get: about("being"),
    intent: about("intent"),
    explain: about("explanation"),
    bonds: about("bonds"),
    memories: about("memories"),
    biography: about("biography"),
    translate: (id, language) => json("translate", { id, language }),
    read: (name, ids, out) => readInto(out, "read", { name }, ids),
    placements: (ids, out) => readInto(out, "placements", {}, ids),
    positions: () => new Float32Array(ask("positions")[1].buffer),
    field: (id, name) => json("field", { id, name }),
    warnings: () => json("warnings"),
    save: () => call("snapshot", {})[1],
    checkpoint: (slot) => void ask("checkpoint", { slot }),
    rewind: (slot) => void (time = json("rewind", { slot })),
    recording: () => json("recording"),
    welcome: () => json("welcome"),
    hash: () => json("hash"),
    dispose: () => void (engine = null),
  };
  if (options.record) ask("record");
  // A snapshot may hold steps that were under way, and whatever was to end them is gone.
  begin(json("actions"));
  return world;
}

function pack(reports: readonly Report[], numbers: Float64Array): Float64Array {
  const put = (at: number, vector?: readonly number[]) => {
    numbers[at] = vector ? 1 : 0;
    if (vector) for (let part = 0; part < 3; part++) numbers[at + 1 + part] = vector[part];
  };
  reports.forEach(({ being, at, velocity, heading, altitude = 0 }, index) => {
    const start = REPORT_LENGTH * index;
    numbers[start] = being;
    numbers[start + 1] = altitude;
    put(start + 2, at);
    put(start + 6, velocity);
    put(start + 10, heading);
  });
  return numbers;
}

function wrapView(ask: Ask): View {
  return {
    figures(eye, range, except = []) {
      const [heads, bytes] = ask<[number, string, number, number][]>("view", { figures: { eye, range: Math.min(range, 1e9), except } });
      const numbers = new Float32Array(bytes.buffer);
      let at = 0;
      const take = (count: number) => numbers.subarray(at, (at += count));
      return heads.map(([id, key, bones, morphs]): Figure => ({ id, key, transform: take(16), bones: take(16 * bones), morphWeights: take(morphs) }));
    },
    parts(id) {
      const [parts, ...arrays] = ask<number[][]>("view", { parts: { id } });
      let at = 0;
      const next = () => arrays[at++].buffer;
      return parts.map((morphs): MeshPart => ({
        positions: new Float32Array(next()),
        normals: new Float32Array(next()),
        colours: new Uint8Array(next()),
        boneIndices: new Uint16Array(next()),
        boneWeights: new Float32Array(next()),
        triangles: new Uint32Array(next()),
        morphs: morphs.map((index) => ({ index, shifts: new Float32Array(next()) })),
      }));
    },
    setSkeleton(id, given) {
      const bones = given?.bones.map(({ name, parent, rest }) => [name, parent, rest]);
      ask("view", { skeleton: { id, skeleton: given && { bones, placing: given.placing, joints: Object.entries(given.joints ?? {}) } } });
    },
  };
}
