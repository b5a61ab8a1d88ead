/**
 * The messages between a page and the worker that runs its world.
 *
 * A `ViewerMessage` and a `FromWorker` also pass between tabs, which may run different builds of one engine version.
 * Change their keys only along with that version.
 */

import type { Spawn } from "../engine/engine";
import type { WorldAddress } from "../engine/loading";
import type { Resource } from "../host";
import type { Input } from "../package/inputs";
import type { Mistake, WorldEvent } from "../package/types";
import type { Request } from "../protocol";

/** Which world to run, and how. */
export interface WorldConfig {
  readonly address: WorldAddress;
  readonly spawn: Spawn;
  readonly paused: boolean;
  /** The name of its save, if it has one. Tabs with the same name and the same `LoadedWorld.edition` share one world. */
  readonly save: string | null;
}

export type Task = { ware: Resource } | { input: Input; once?: number } | "backups";

/** For each kind of `Task` in turn: the file, the id of the being that was added, and the backups' names. */
export type TaskResult = Blob | number | null | string[];

/** From one viewer to the runner. `enter` carries its visitor's key, or null for a spectator. */
export type ViewerMessage = { enter: string | null } | { request: Request } | { serial: number; task: Task };

export type ToWorker = { module: WebAssembly.Module; config: WorldConfig } | { suspended: boolean } | { order: ViewerMessage };

/** Why a world does not run. */
export interface Failure {
  readonly message: string;
  readonly mistakes: readonly Mistake[];
  /** If the cause is a save that cannot be opened: its name, and the backup to fall back to. */
  readonly refused?: { readonly save: string; readonly backup?: string };
}

/** From the runner to one viewer. */
export type FromWorker =
  | { frame: ArrayBuffer }
  | { events: WorldEvent[] }
  | { serial: number; result: TaskResult }
  | { serial: number; refusal: string }
  | { failure: Failure }
  /** Another tab has the world, and does not answer. */
  | "waiting"
  /** The viewer must enter again, and resend whatever has not been answered. */
  | "dismissed";
