/** What passes between a page and the worker that runs its world. */

import type { Spawn } from "../engine/engine";
import type { WorldAddress } from "../engine/loading";
import type { Resource } from "../host";
import type { Input, Mistake, WorldEvent } from "../package/types";
import type { Request } from "../protocol";

/** Which world to run, and how. */
export interface WorldConfig {
  readonly address: WorldAddress;
  readonly spawn: Spawn;
  readonly paused: boolean;
  /** The name of its save. All tabs that give it share one world, if they are of one edition. */
  readonly save: string | null;
}

export type Task = { ware: Resource } | { input: Input; once?: number } | "backups";

/** For each of those in turn: the file, the id of a newcomer, and the names. */
export type TaskResult = Blob | number | null | string[];

/** From one viewer. It enters with the key of its visitor, unless it only watches. */
export type ViewerMessage = { enter: string | null } | { request: Request } | { serial: number; task: Task };

export type ToWorker = { module: WebAssembly.Module; config: WorldConfig } | { suspended: boolean } | { order: ViewerMessage };

/** Why a world does not run. */
export interface Failure {
  readonly message: string;
  readonly mistakes: readonly Mistake[];
  /** The save that was refused, if that is why, and the backup that it could go back to. */
  readonly refused?: { readonly save: string; readonly backup?: string };
}

/** To one viewer. */
export type FromWorker =
  | { frame: ArrayBuffer }
  | { events: WorldEvent[] }
  | { serial: number; result: TaskResult }
  | { serial: number; refusal: string }
  | { failure: Failure }
  /** Another tab has the world, and does not answer. */
  | "waiting"
  /** The viewer must enter again, and ask again for whatever has not been answered. */
  | "dismissed";
