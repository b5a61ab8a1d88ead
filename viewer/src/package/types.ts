/** The plain data types of the package's API. */

/** A number is in base units, or is a being's id. A text may be a number with its unit, as in `"220 px"`. */
export type Value = boolean | number | string | readonly Value[];

/** One thing that a visitor or the host does: a line of `--inputs`, without its `time`. */
export interface Input {
  readonly action: string;
  /** The visitor (player) who does it, by any name that is unique among visitors. */
  readonly visitor?: string;
  readonly [argument: string]: Value | Readonly<Record<string, Value>> | null | undefined;
}

/** x east, y up and z south, in metres. In a flat world, x right and y down, in pixels. */
export type Vector = [x: number, y: number, z: number];

/** A copy of the state of a being or a thing. */
export interface Being {
  /** Ids are never reused. */
  readonly id: number;
  readonly name: string;
  readonly kind: string;
  readonly position: Vector;
  readonly velocity: Vector;
  /** The unit vector that it faces along. */
  readonly heading: Vector;
  /** The name of its activity or scene. */
  readonly activity: string | null;
}

/** Something that happened. */
export interface WorldEvent {
  /** Seconds since the world was spawned. */
  readonly time: number;
  /** Its name in the world's files. */
  readonly event: string;
  /** The id of the being that the event belongs to, followed by the ids of the others involved. */
  readonly who: number[];
  /** A sentence that tells it. */
  readonly text: string;
  /** Whether the world's author marked it as routine. */
  readonly quiet: boolean;
  /** If it is a line that was said. `event` is then its topic. */
  readonly speech?: Speech;
}

/** A line of a world's `[lines]`, for a game to show, voice or reword. */
interface Speech {
  /** Its topic and its name, as in `greet.morning`. */
  readonly line: string;
  /** The sentence. */
  readonly text: string;
  /** How long it takes to say. */
  readonly seconds: number;
  /** The words in each blank, by what is written between its braces. */
  readonly arguments: Readonly<Record<string, string>>;
}

/** One thing that is wrong in a world's files. */
export interface Mistake {
  readonly file: string;
  /** Counting from 1, as does the column. */
  readonly line: number;
  readonly column: number;
  /** The cause, and the likely fix. */
  readonly message: string;
}
