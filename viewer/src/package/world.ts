/** The interface of a running world. */

import type { Input } from "./inputs.js";
import type { Action, Being, BeingDetails, Bond, Explanation, Intent, Memory, Report, Story, Value, WorldEvent } from "./types.js";
import type { View } from "./view.js";

/**
 * One of your steps. It is called as the step begins, and ends it by returning, or by settling the promise that it
 * returns. `false` fails the step.
 */
export type Step = (action: Action, world: World) => unknown;

/** A running world. A call that it rejects throws a `WorldError`, and leaves the world unchanged. */
export interface World {
  /** Seconds since it was spawned. */
  readonly time: number;
  /** A sentence for each thing in the snapshot that was lost because the world's files have changed. */
  readonly losses: readonly string[];
  /** Takes `count` steps, each a thirtieth of a second. The default is one. */
  step(count?: number): void;
  /** Lets a frame's seconds pass: takes the steps that are then due, at most 8, and returns their number. */
  advance(seconds: number): number;
  /** Sends an input, which takes effect in the next step. Returns the id of the being that it added, if any. */
  send<Name extends string>(input: { readonly action: Name } & Input<Name>): number | null;
  /** Says where the bodies are that your game moves, as `host.report` does for one. It stops at the first that is refused. */
  report(reports: readonly Report[]): void;
  /** What happened in the last call of `step` or `advance`, and in the inputs that were sent just before it. */
  events(): WorldEvent[];
  /** Every being (agent), without the things. */
  beings(): Being[];
  things(): Being[];
  /** The id of each of `beings`. */
  ids(): number[];
  /** The id of a being or a thing by its name, or its key in the cast. */
  find(name: string): number | null;
  /** The id of a visitor who has joined. */
  visitor(name: string): number | null;
  /** Each of these is null for an id that has gone. */
  get(id: number): BeingDetails | null;
  intent(id: number): Intent | null;
  explain(id: number): Explanation | null;
  bonds(id: number): Bond[] | null;
  /** The strongest first. */
  memories(id: number): Memory[] | null;
  biography(id: number): Story[] | null;
  /** The line that a being is saying, in one of the languages of the world's `[translations]`. */
  translate(id: number, language: string): string | null;
  /**
   * Writes one field or property of each of `ids` into `out`: one number for a number or a switch, and three for a
   * vector such as `position` or `intent.velocity`. A missing value is NaN.
   */
  read(name: string, ids: ArrayLike<number>, out: Float32Array): void;
  /** Writes the position and the heading of each of `ids` as of this frame, between two steps of `advance`: six numbers each. */
  placements(ids: ArrayLike<number>, out: Float32Array): void;
  /** Meshes and poses, for your renderer. */
  readonly view: View;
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
  /** Keeps this moment in memory under a number, in place of any earlier one of that number. It is much cheaper than `save`. */
  checkpoint(slot: number): void;
  /** Goes back to a checkpoint. */
  rewind(slot: number): void;
  /** With the option `record`, every input so far, as the JSON Lines that `--inputs` takes. */
  recording(): string;
  /** What the world's `away` rules said of the last absence. */
  welcome(): string | null;
  /** A hash of the whole state, as `liveling run --json` prints it. */
  hash(): string;
  /** Frees the world's memory. Nothing else may be called afterwards. */
  dispose(): void;
}
