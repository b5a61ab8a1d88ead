/** The game loop in the worker: ticks the engine in real time, and saves the world before it acknowledges an input. */

import type { Bytes, Engine } from "../engine/engine";
import { errorMessage } from "../host";
import { WorldError } from "../package/error";
import type { WorldConfig, Failure, FromWorker, ViewerMessage, TaskResult, Task } from "./messages";
import type { SavedWorld, SaveStore } from "./store";

/** Milliseconds between saves when no input forces one. */
const AUTOSAVE_INTERVAL = 10_000;
/** The most milliseconds that the loop catches up on. A world that falls further behind runs slowly. */
const MAX_LAG = 50;
const MAX_SNAPSHOT_BYTES = 64 << 20;
/** The first bytes of the command line's saves and backups. The page has no SQLite to read them with. */
const SQLITE_MAGIC = "SQLite format 3";

/** Posts a message to the viewer of this name. */
export type PostToViewer = (viewer: string, message: FromWorker) => void;

export function toFailure(error: unknown): Failure {
  return { message: errorMessage(error), mistakes: error instanceof WorldError ? error.mistakes : [] };
}

export class Runner {
  /** The engine's id for each viewer, by name. */
  private readonly viewers = new Map<string, number>();
  private lastViewerId = 0;
  /** The tail of the work queue. Work runs in order, so nothing overtakes a write. */
  private work = Promise.resolve();
  private failure: Failure | null = null;
  private timer?: number;
  private suspended = true;
  private nextTickAt = 0;
  private savedAt = 0;

  /** Starts suspended. Throws if the world cannot be spawned, or `saved` cannot be restored. */
  constructor(
    private readonly engine: Engine,
    { spawn, paused }: WorldConfig,
    private readonly post: PostToViewer,
    private readonly store?: SaveStore,
    saved?: SavedWorld,
  ) {
    const { snapshot, applied } = saved ?? {};
    const [{ losses }] = engine.call("open", { spawn, paused, live: true, saved: store !== undefined, applied }, snapshot);
    void this.queue(() => this.save(losses.length ? snapshot : undefined));
  }

  get hasFailed(): boolean {
    return this.failure !== null;
  }

  handle(viewer: string, message: ViewerMessage): void {
    if (this.failure) return this.post(viewer, { failure: this.failure });
    void this.queue(async () => {
      const id = this.viewers.get(viewer);
      if ("enter" in message) {
        if (id !== undefined) this.engine.call("leave", { viewer: id });
        this.viewers.set(viewer, ++this.lastViewerId);
        this.engine.call("enter", { viewer: this.lastViewerId, key: message.enter });
      } else if ("task" in message) {
        await this.runTask(viewer, message.serial, message.task);
      } else if (id !== undefined) {
        this.engine.call("request", { viewer: id, request: message.request });
      }
    }, viewer);
  }

  leave(viewer: string): void {
    void this.queue(() => {
      this.engine.call("leave", { viewer: this.viewers.get(viewer) ?? 0 });
      this.viewers.delete(viewer);
    });
  }

  /** Stops or resumes the loop. Suspending saves the world before it resolves. */
  setSuspended(suspended: boolean): Promise<void> {
    return this.queue(async () => {
      if (suspended === this.suspended) return;
      clearTimeout(this.timer);
      [this.suspended, this.nextTickAt] = [suspended, performance.now()];
      await (suspended ? this.save() : this.tick());
    });
  }

  /** Appends to the work queue. If the work throws, the world stops and the failure goes to every viewer and to `requester`. */
  private queue(work: () => Promise<void> | void, requester?: string): Promise<void> {
    return (this.work = this.work.then(async () => {
      const recipients = new Set([...(this.failure ? [] : this.viewers.keys()), ...(requester === undefined ? [] : [requester])]);
      try {
        if (!this.failure) await work();
      } catch (error) {
        this.failure = toFailure(error);
      }
      if (this.failure) for (const viewer of recipients) this.post(viewer, { failure: this.failure });
    }));
  }

  private async save(replaced?: Bytes): Promise<void> {
    const { engine } = this;
    await this.store?.write({ snapshot: engine.call("snapshot", {})[1], applied: engine.call("applied", {})[0] }, replaced);
    this.savedAt = performance.now();
  }

  private async tick(): Promise<void> {
    if (this.suspended) return;
    clearTimeout(this.timer);
    const [{ interval, viewers, gone, events, unstored }, ...frames] = this.engine.call("tick", {});
    // Frames carry the acknowledgements of inputs, so save before sending them.
    if (unstored || performance.now() - this.savedAt > AUTOSAVE_INTERVAL) await this.save();
    for (const [viewer, id] of this.viewers) {
      if (viewers.includes(id)) this.post(viewer, { frame: frames[viewers.indexOf(id)].buffer });
      if (events.length) this.post(viewer, { events });
      if (gone.includes(id) && this.viewers.delete(viewer)) this.post(viewer, "dismissed");
    }
    this.nextTickAt = Math.max(this.nextTickAt + interval, performance.now() - MAX_LAG);
    this.timer = setTimeout(() => void this.queue(() => this.tick()), this.nextTickAt - performance.now());
  }

  private async runTask(viewer: string, serial: number, task: Task): Promise<void> {
    try {
      this.post(viewer, { serial, result: await this.resultOf(task) });
    } catch (error) {
      if (!(error instanceof WorldError)) throw error;
      this.post(viewer, { serial, refusal: error.message });
    }
  }

  private async resultOf(task: Task): Promise<TaskResult> {
    const { engine, store } = this;
    const file = ([type, bytes]: [string | null, ...Bytes[]]) => new Blob([bytes], { type: type ?? "" });
    if (task === "backups") return (await store?.backups()) ?? [];
    if ("input" in task) {
      const [addedId] = engine.call("send", task);
      if (task.input.action !== "move") await this.save();
      return addedId;
    }
    const { ware: resource } = task;
    if (resource === "snapshot") return file(engine.call("snapshot", {}));
    if ("list" in resource) return file(engine.call("list", { name: resource.list, form: resource.form }));
    if ("body" in resource) return file(engine.call("body", { id: resource.body }));
    if ("import" in resource) return new Blob([await this.import(resource.import)]);
    const backup = await store?.backup(resource.backup);
    if (!backup) throw new WorldError("That backup is gone.");
    return new Blob([backup]);
  }

  private async import(file: Blob): Promise<string> {
    if (file.size > MAX_SNAPSHOT_BYTES) throw new WorldError(`A snapshot may be at most ${MAX_SNAPSHOT_BYTES >> 20} MB.`);
    const bytes = await file.arrayBuffer().catch((error: unknown) => Promise.reject(new WorldError(errorMessage(error))));
    if (new TextDecoder().decode(bytes.slice(0, SQLITE_MAGIC.length)) === SQLITE_MAGIC) {
      throw new WorldError("That is a save of the command line. Import what `liveling export snapshot WORLD --save FILE -o F` makes of it.");
    }
    const [, replaced] = this.engine.call("snapshot", {});
    const [report] = this.engine.call("import", {}, new Uint8Array(bytes));
    await this.save(replaced);
    return this.store ? `${report} The world as it was is among the backups.` : report;
  }
}
