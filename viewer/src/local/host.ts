/** The engine in a worker as the host. */

import { onceKey, type Host, type Listener, type Ware } from "../host";
import { WorldError } from "../package/error";
import type { Input, WorldEvent } from "../package/types";
import type { Request } from "../protocol";
import type { Booking, Failure, News, Result, Task, ToWorker } from "./messages";

/** What a local host tells besides frames. */
export interface Audience {
  fail(failure: Failure): void;
  happen(events: readonly WorldEvent[]): void;
}

export class LocalHost implements Host {
  readonly persist?: () => Promise<boolean>;
  private readonly awaited = new Map<number, { task: Task; resolve(result: Result): void; reject(error: Error): void }>();
  private serial = 0;
  private key: string | null = null;
  /** Why it takes no more tasks. */
  private end: Error | null = null;
  private isClosed = false;

  /** The world stays at rest until it is told otherwise. */
  constructor(
    private readonly worker: Worker,
    module: WebAssembly.Module,
    booking: Booking,
    private readonly listener: Listener,
    private readonly audience: Audience,
  ) {
    worker.onmessage = ({ data }: MessageEvent<News>) => this.isClosed || this.hear(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.hear({ failure: { message: event.message || "The browser would not start a worker.", mistakes: [] } });
    };
    this.post({ module, booking });
    // Plain HTTP cannot ask.
    if (booking.save) this.persist = async () => isSecureContext && navigator.storage.persist().catch(() => false);
  }

  readonly send = (request: Request): void => this.post({ order: { request } });
  readonly fetch = (ware: Ware): Promise<Blob> => this.ask({ ware }) as Promise<Blob>;
  readonly backups = (): Promise<string[]> => this.ask("backups") as Promise<string[]>;

  /** Begins a view. `key` is that of the page's visitor, unless it only watches. */
  enter(key: string | null): void {
    this.post({ order: { enter: (this.key = key) } });
  }

  input(input: Input): Promise<number | null> {
    return this.ask({ input, once: input.action === "move" ? undefined : onceKey() }) as Promise<number | null>;
  }

  rest(rests: boolean): void {
    this.post({ rests });
  }

  close(): void {
    this.isClosed = true;
    this.worker.terminate();
    this.giveUp((this.end = new WorldError("the world has been closed")));
  }

  private post(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  private ask(task: Task): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.end) return reject(this.end);
      this.post({ order: { serial: ++this.serial, task } });
      this.awaited.set(this.serial, { task, resolve, reject });
    });
  }

  private giveUp(error: Error): void {
    for (const task of this.awaited.values()) task.reject(error);
    this.awaited.clear();
  }

  /** An input has its key, and a file is only read. But a second import would undo whatever came after the first. */
  private askAgain(): void {
    for (const [serial, awaited] of this.awaited) {
      const { task } = awaited;
      if (typeof task === "object" && "ware" in task && typeof task.ware === "object" && "import" in task.ware) {
        awaited.reject(new WorldError("The world moved to another tab just then. See whether it was imported."));
        this.awaited.delete(serial);
      } else {
        this.post({ order: { serial, task } });
      }
    }
  }

  private hear(news: News): void {
    if (news === "waiting") {
      this.listener.lose("Another tab has this world and does not share it. Close that one, or reload it.");
    } else if (news === "dismissed") {
      this.enter(this.key);
      this.askAgain();
    } else if ("frame" in news) {
      this.end = null;
      this.listener.receive(news.frame);
    } else if ("events" in news) {
      this.audience.happen(news.events);
    } else if ("failure" in news) {
      const isNew = this.end?.message !== news.failure.message;
      this.giveUp((this.end = new WorldError(news.failure.message, news.failure.mistakes)));
      if (isNew) this.audience.fail(news.failure);
    } else {
      const task = this.awaited.get(news.serial);
      this.awaited.delete(news.serial);
      if ("refusal" in news) task?.reject(new WorldError(news.refusal));
      else task?.resolve(news.result);
    }
  }
}
