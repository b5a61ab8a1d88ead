/** The `Host` for a world that runs in this browser: the page's end of the channel to the worker. */

import { idempotencyKey, type Host, type HostListener, type Resource } from "../host";
import { WorldError } from "../package/error";
import type { Input } from "../package/inputs";
import type { WorldEvent } from "../package/types";
import type { Request } from "../protocol";
import type { WorldConfig, Failure, FromWorker, TaskResult, Task, ToWorker } from "./messages";

/** What a local host reports besides frames. */
export interface LocalHostCallbacks {
  onFailure(failure: Failure): void;
  onEvents(events: readonly WorldEvent[]): void;
}

export class LocalHost implements Host {
  readonly persist?: () => Promise<boolean>;
  private readonly pending = new Map<number, { task: Task; resolve(result: TaskResult): void; reject(error: Error): void }>();
  private serial = 0;
  private key: string | null = null;
  /** While this is set, every task is rejected with it. */
  private fatalError: Error | null = null;
  private isClosed = false;

  /** The world stays suspended until `setSuspended(false)`. */
  constructor(
    private readonly worker: Worker,
    module: WebAssembly.Module,
    config: WorldConfig,
    private readonly listener: HostListener,
    private readonly callbacks: LocalHostCallbacks,
  ) {
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.isClosed || this.onMessage(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.onMessage({ failure: { message: event.message || "The browser would not start a worker.", mistakes: [] } });
    };
    this.post({ module, config });
    // `navigator.storage` is missing over plain HTTP.
    if (config.save) this.persist = async () => isSecureContext && navigator.storage.persist().catch(() => false);
  }

  readonly send = (request: Request): void => this.post({ order: { request } });
  readonly fetch = (resource: Resource): Promise<Blob> => this.runTask({ ware: resource }) as Promise<Blob>;
  readonly backups = (): Promise<string[]> => this.runTask("backups") as Promise<string[]>;

  /** Joins the world as a viewer. `key` identifies the page's visitor, and is null for a spectator. */
  enter(key: string | null): void {
    this.post({ order: { enter: (this.key = key) } });
  }

  input(input: Input): Promise<number | null> {
    return this.runTask({ input, once: input.action === "move" ? undefined : idempotencyKey() }) as Promise<number | null>;
  }

  setSuspended(suspended: boolean): void {
    this.post({ suspended });
  }

  close(): void {
    this.isClosed = true;
    this.worker.terminate();
    this.rejectPending((this.fatalError = new WorldError("the world has been closed")));
  }

  private post(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  private runTask(task: Task): Promise<TaskResult> {
    return new Promise((resolve, reject) => {
      if (this.fatalError) return reject(this.fatalError);
      this.post({ order: { serial: ++this.serial, task } });
      this.pending.set(this.serial, { task, resolve, reject });
    });
  }

  private rejectPending(error: Error): void {
    for (const task of this.pending.values()) task.reject(error);
    this.pending.clear();
  }

  /**
   * Resends the unanswered tasks after a change of leader. That is safe for an input, which has an idempotency key,
   * and for a download. An import is rejected instead, since repeating it would undo whatever came after it.
   */
  private resendPending(): void {
    for (const [serial, pending] of this.pending) {
      const { task } = pending;
      if (typeof task === "object" && "ware" in task && typeof task.ware === "object" && "import" in task.ware) {
        pending.reject(new WorldError("The world moved to another tab just then. See whether it was imported."));
        this.pending.delete(serial);
      } else {
        this.post({ order: { serial, task } });
      }
    }
  }

  private onMessage(message: FromWorker): void {
    if (message === "waiting") {
      this.listener.onDisconnect("Another tab has this world and does not share it. Close that one, or reload it.");
    } else if (message === "dismissed") {
      this.enter(this.key);
      this.resendPending();
    } else if ("frame" in message) {
      this.fatalError = null;
      this.listener.receive(message.frame);
    } else if ("events" in message) {
      this.callbacks.onEvents(message.events);
    } else if ("failure" in message) {
      const isNew = this.fatalError?.message !== message.failure.message;
      this.rejectPending((this.fatalError = new WorldError(message.failure.message, message.failure.mistakes)));
      if (isNew) this.callbacks.onFailure(message.failure);
    } else {
      const task = this.pending.get(message.serial);
      this.pending.delete(message.serial);
      if ("refusal" in message) task?.reject(new WorldError(message.refusal));
      else task?.resolve(message.result);
    }
  }
}
