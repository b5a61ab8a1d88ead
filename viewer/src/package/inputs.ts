/** The types of inputs: a line of `--inputs`, without its `time`. */

import type { Point, Value } from "./types.js";

type Fields = Readonly<Record<string, Value | null>>;

/** The arguments of each input that every world has. A number is in base units, and a text may be a number with its unit. */
export interface BuiltInInputs {
  join: { readonly visitor: string; readonly at?: Point | null };
  /** A `pace` of 0 stands, 1 walks and 2 runs. */
  move: { readonly visitor: string; readonly direction?: Point | null; readonly pace?: number | string | null };
  leave: { readonly visitor: string };
  dial: { readonly name: string; readonly value: Value | null };
  clock: { readonly date: string; readonly away?: boolean | null };
  "host.add": { readonly kind: string; readonly at?: Point | null; readonly with?: Fields | null };
  "host.remove": { readonly being: number };
  "host.set": { readonly being: number; readonly field: string; readonly value: Value | null };
  "host.emit": { readonly being: number; readonly event: string; readonly about?: number | readonly number[] | null };
  "host.put": { readonly being: number; readonly at: Point };
  "host.report": {
    readonly being: number;
    readonly at: Point;
    readonly velocity?: Point | null;
    readonly heading?: Point | null;
    readonly altitude?: number | string | null;
  };
  "host.release": { readonly being: number };
  "host.sight": { readonly being: number; readonly hidden_from?: readonly number[] | null };
  "host.finish": { readonly being: number; readonly step: string; readonly failed?: boolean | null };
  "host.skip": { readonly gap: number | string };
  "host.absence": { readonly gap?: number | string | null };
}

/** An input whose action is known only when the program runs. */
interface AnyInput {
  readonly action: string;
  /** The visitor (player) who does it, by any name that is unique among visitors. */
  readonly visitor?: string;
  readonly [argument: string]: Value | Fields | null | undefined;
}

/** One thing that a visitor or the host does. Any action that is not built in is the world's own, and needs a `visitor`. */
export type Input<Action extends string = string> = string extends Action
  ? AnyInput
  : Action extends keyof BuiltInInputs
    ? { readonly action: Action } & BuiltInInputs[Action]
    : Action extends `host.${string}`
      ? { readonly action: Extract<keyof BuiltInInputs, `host.${string}`> }
      : AnyInput & { readonly visitor: string };
