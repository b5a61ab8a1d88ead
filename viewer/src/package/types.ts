/** The plain data types of the package's API. */

/** A number is in base units, or is a being's id. A text may be a number with its unit, as in `"220 px"`. */
export type Value = boolean | number | string | readonly Value[];

/** x east, y up and z south, in metres. In a flat world, x right and y down, in pixels. */
export type Vector = [x: number, y: number, z: number];

/** A `Vector`, or its two numbers along the ground. */
export type Point = readonly number[];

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

/** How a being is getting on toward its goal. The last three mean that it is stuck. */
export type Movement = "idle" | "moving" | "waiting" | "arrived" | "no_route" | "blocked" | "off_mesh";

/** All of that state but its fields. */
export interface BeingDetails extends Being {
  readonly radius: number;
  readonly movement: Movement;
  /** The clip that a step is playing on its layer `body`. */
  readonly clip: string | null;
  /** Everyone in its scene, itself included. */
  readonly scene: number[];
  /** What it has in its hand. */
  readonly holding: number | null;
  /** Who carries it, in a hand or in an inventory. */
  readonly holder: number | null;
  readonly inventory: number[];
  /** The line that it is saying now. */
  readonly speech: Speech | null;
}

/** What a being asks of its body, for your physics or character controller to carry out. */
export interface Intent {
  /** Along the ground, after its route and giving way to others. */
  readonly velocity: Vector;
  readonly heading: Vector;
  /** Where its `go` step leads, if you find your own routes. */
  readonly goal: Vector | null;
  /** The share of its top speed that it asks for. */
  readonly pace: number;
  /** The height of a jump, after the step in which that starts. */
  readonly jump: number | null;
  /** The point that it looks at, and whom. */
  readonly gaze: Vector | null;
  readonly watches: number | null;
  readonly actions: Action[];
}

/** The arguments of one of your functions or steps, by name. A being is its id. */
export type Arguments = Readonly<Record<string, Value | null>>;

/** One of your steps that a being has under way. */
export interface Action {
  readonly being: number;
  readonly name: string;
  /** Tells it from every other run of a step. */
  readonly serial: number;
  /** Seconds since it began. */
  readonly elapsed: number;
  readonly arguments: Arguments;
}

/** Where a body is that your game moves. */
export interface Report {
  readonly being: number;
  /** Its feet. */
  readonly at: Readonly<Vector>;
  /** Without it, this follows from the last report. */
  readonly velocity?: Readonly<Vector>;
  /** Without it, the engine goes on turning the body. */
  readonly heading?: Readonly<Vector>;
  /** How far it is above your ground. */
  readonly altitude?: number;
}

/** Your game's own level, which takes the place of a world's ground. */
export interface Level {
  /** Nine numbers for each triangle, whose corners go anticlockwise when seen from outside. */
  readonly triangles: ArrayLike<number>;
  readonly markers?: readonly Marker[];
}

/** A named place, which formulas read as `level.NAME`. */
export interface Marker {
  readonly name: string;
  readonly at: Readonly<Vector>;
  readonly facing?: Readonly<Vector>;
  /** `kind` starts one of that kind there, and the others give its fields. */
  readonly properties?: Readonly<Record<string, Value>>;
}

/** Someone, something, a kind or a place. */
export interface Mention {
  readonly id: number | null;
  readonly name: string;
}

export interface Memory {
  readonly kind: string;
  readonly about: Mention;
  /** A sentence that tells it. */
  readonly text: string;
  /** When it last happened, in seconds since the world was spawned, and how often. */
  readonly time: number;
  readonly times: number;
  /** From 0 to 1. */
  readonly strength: number;
  /** From the witness to whoever told this being. Empty if it was there itself. */
  readonly tellers: Mention[];
}

/** A relationship. */
export interface Bond {
  readonly toward: Mention;
  readonly pinned: boolean;
  readonly fields: [name: string, value: number][];
  readonly memories: Memory[];
}

/** One activity with one target, as a being weighs it. */
export interface Candidate {
  readonly activity: string;
  readonly target: Mention | null;
  readonly chosen: boolean;
  /** The sum of the terms, unless a `veto` rules it out. */
  readonly score: number | null;
  readonly terms: [name: string, value: number][];
  readonly veto: string | null;
  /** The chain of activities that would give what it needs. */
  readonly plan: string[];
  readonly memories: Memory[];
}

/** What `liveling why` prints. */
export interface Explanation {
  readonly time: number;
  readonly doing: string | null;
  readonly target: Mention | null;
  /** Sentences on where it is going, on its schedule, and on its last line. */
  readonly movement: string;
  readonly schedule: string | null;
  readonly said: string | null;
  /** The activity that this one is a link in a plan for. */
  readonly goal: string | null;
  readonly chooser: string | null;
  /** The score that another activity needs in order to break in. */
  readonly to_beat: number | null;
  readonly candidates: Candidate[];
  readonly filters: { readonly name: string; readonly kept: Candidate[] }[];
  readonly bonds: Bond[];
}

/** A match of one of the world's `[stories]`. */
export interface Story {
  readonly time: number;
  readonly text: string;
  readonly causes: { readonly time: number; readonly text: string }[];
}

/** What sort of thing was refused. `mistakes` are in the world's files, and `declined` is the world's own refusal of an action. */
export type ErrorKind = "mistakes" | "unknown_name" | "invalid" | "gone" | "declined" | "forbidden" | "full" | "damaged" | "incompatible";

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
export interface Speech {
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
