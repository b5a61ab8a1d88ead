/** Runs the engine's room in real time, and stores the world before anyone hears that an input was taken. */

import type { Bytes, Engine } from "../engine/engine";
import { why } from "../host";
import { WorldError } from "../package/error";
import type { Booking, Failure, News, Order, Result, Task } from "./messages";
import type { Saved, Store } from "./store";

/** Milliseconds from one snapshot to the next, when no input calls for one. */
const STORE_EVERY = 10_000;
/** A world that cannot keep up runs slowly, and never makes up for more milliseconds than this. */
const MOST_LAG = 50;
const LARGEST_SNAPSHOT = 64 << 20;
/** How a save or a backup of the command line begins. A page has no SQLite to read one with. */
const SQLITE = "SQLite format 3";

/** Gives news to the viewer of this name. */
export type Tell = (viewer: string, news: News) => void;

export function failureOf(error: unknown): Failure {
  return { message: why(error), mistakes: error instanceof WorldError ? error.mistakes : [] };
}

export class Runner {
  /** The room's number for each viewer. */
  private readonly viewers = new Map<string, number>();
  private entered = 0;
  /** The end of the work in hand. Nothing overtakes a write. */
  private work = Promise.resolve();
  private failure: Failure | null = null;
  private timer?: number;
  private rests = true;
  private due = 0;
  private storedAt = 0;

  /** It starts at rest. It throws if the world cannot be spawned, or `saved` cannot be restored. */
  constructor(
    private readonly engine: Engine,
    { spawn, paused }: Booking,
    private readonly tell: Tell,
    private readonly store?: Store,
    saved?: Saved,
  ) {
    const { snapshot, applied } = saved ?? {};
    const [{ losses }] = engine.call("open", { spawn, paused, live: true, saved: store !== undefined, applied }, snapshot);
    void this.queue(() => this.keep(losses.length ? snapshot : undefined));
  }

  get hasFailed(): boolean {
    return this.failure !== null;
  }

  take(viewer: string, order: Order): void {
    if (this.failure) return this.tell(viewer, { failure: this.failure });
    void this.queue(async () => {
      const number = this.viewers.get(viewer);
      if ("enter" in order) {
        if (number !== undefined) this.engine.call("leave", { viewer: number });
        this.viewers.set(viewer, ++this.entered);
        this.engine.call("enter", { viewer: this.entered, key: order.enter });
      } else if ("task" in order) {
        await this.perform(viewer, order.serial, order.task);
      } else if (number !== undefined) {
        this.engine.call("request", { viewer: number, request: order.request });
      }
    }, viewer);
  }

  leave(viewer: string): void {
    void this.queue(() => {
      this.engine.call("leave", { viewer: this.viewers.get(viewer) ?? 0 });
      this.viewers.delete(viewer);
    });
  }

  /** Stops time, or lets it go on. A world that stops is stored by the time that this returns. */
  rest(rests: boolean): Promise<void> {
    return this.queue(async () => {
      if (rests === this.rests) return;
      clearTimeout(this.timer);
      [this.rests, this.due] = [rests, performance.now()];
      await (rests ? this.keep() : this.tick());
    });
  }

  /** Work that fails stops the world, and everyone is told, as is `asker`. */
  private queue(work: () => Promise<void> | void, asker?: string): Promise<void> {
    return (this.work = this.work.then(async () => {
      const audience = new Set([...(this.failure ? [] : this.viewers.keys()), ...(asker === undefined ? [] : [asker])]);
      try {
        if (!this.failure) await work();
      } catch (error) {
        this.failure = failureOf(error);
      }
      if (this.failure) for (const viewer of audience) this.tell(viewer, { failure: this.failure });
    }));
  }

  private async keep(replaced?: Bytes): Promise<void> {
    const { engine } = this;
    await this.store?.write({ snapshot: engine.call("snapshot", {})[1], applied: engine.call("applied", {})[0] }, replaced);
    this.storedAt = performance.now();
  }

  private async tick(): Promise<void> {
    if (this.rests) return;
    clearTimeout(this.timer);
    const [{ interval, viewers, gone, events, unstored }, ...frames] = this.engine.call("tick", {});
    // Answers leave with the frames, so their inputs are stored first.
    if (unstored || performance.now() - this.storedAt > STORE_EVERY) await this.keep();
    for (const [viewer, number] of this.viewers) {
      if (viewers.includes(number)) this.tell(viewer, { frame: frames[viewers.indexOf(number)].buffer });
      if (events.length) this.tell(viewer, { events });
      if (gone.includes(number) && this.viewers.delete(viewer)) this.tell(viewer, "dismissed");
    }
    this.due = Math.max(this.due + interval, performance.now() - MOST_LAG);
    this.timer = setTimeout(() => void this.queue(() => this.tick()), this.due - performance.now());
  }

  private async perform(viewer: string, serial: number, task: Task): Promise<void> {
    try {
      this.tell(viewer, { serial, result: await this.resultOf(task) });
    } catch (error) {
      if (!(error instanceof WorldError)) throw error;
      this.tell(viewer, { serial, refusal: error.message });
    }
  }

  private async resultOf(task: Task): Promise<Result> {
    const { engine, store } = this;
    const file = ([type, bytes]: [string | null, ...Bytes[]]) => new Blob([bytes], { type: type ?? "" });
    if (task === "backups") return (await store?.backups()) ?? [];
    if ("input" in task) {
      const [newcomer] = engine.call("send", task);
      if (task.input.action !== "move") await this.keep();
      return newcomer;
    }
    const { ware } = task;
    if (ware === "snapshot") return file(engine.call("snapshot", {}));
    if ("list" in ware) return file(engine.call("list", { name: ware.list, form: ware.form }));
    if ("body" in ware) return file(engine.call("body", { id: ware.body }));
    if ("import" in ware) return new Blob([await this.import(ware.import)]);
    const backup = await store?.backup(ware.backup);
    if (!backup) throw new WorldError("That backup is gone.");
    return new Blob([backup]);
  }

  private async import(file: Blob): Promise<string> {
    if (file.size > LARGEST_SNAPSHOT) throw new WorldError(`A snapshot may be at most ${LARGEST_SNAPSHOT >> 20} MB.`);
    const bytes = await file.arrayBuffer().catch((error: unknown) => Promise.reject(new WorldError(why(error))));
    if (new TextDecoder().decode(bytes.slice(0, SQLITE.length)) === SQLITE) {
      throw new WorldError("That is a save of the command line. Import what `liveling export snapshot WORLD --save FILE -o F` makes of it.");
    }
    const [, replaced] = this.engine.call("snapshot", {});
    const [words] = this.engine.call("import", {}, new Uint8Array(bytes));
    await this.keep(replaced);
    return this.store ? `${words} The world as it was is among the backups.` : words;
  }
}
