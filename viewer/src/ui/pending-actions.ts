/** The actions that a page has sent and heard nothing of. Each has a key, so sending it again never does it twice. */

import { onceKey, type Send } from "../host";
import type { Values } from "./action-form";

export interface Sent {
  readonly act: { serial: number; name: string; arguments: Values; once: number };
  /** What the person meant by it, if it came from a form. A second press means the same. */
  readonly meaning: string | null;
  readonly at: number;
}

/** Milliseconds after which a press with no form is no longer what the person wants. */
const STALE = 10_000;

export class Unanswered {
  private sent: Sent[] = [];
  private serial = 0;

  constructor(private readonly toHost: Send) {}

  /** For a moving pointer, whose next place makes up for one that is lost. */
  sendAndForget(name: string, values: Values): void {
    this.toHost({ act: { serial: ++this.serial, name, arguments: values } });
  }

  send(name: string, values: Values, meaning: string | null): void {
    const earlier = this.sent.find((sent) => sent.meaning !== null && sent.act.name === name);
    const once = earlier?.meaning === meaning ? earlier.act.once : onceKey();
    const act = { serial: ++this.serial, name, arguments: values, once };
    this.sent = [...this.sent.filter((sent) => sent !== earlier), { act, meaning, at: performance.now() }];
    this.toHost({ act });
  }

  /** Gives what this answer is to, unless that has been answered or overtaken. */
  hear(serial: number | null): Sent | undefined {
    const answered = this.sent.find(({ act }) => act.serial === serial);
    this.sent = this.sent.filter((sent) => sent !== answered);
    return answered;
  }

  /** For a new connection, which may or may not have what was sent on the last. */
  sendAgain(isWanted: (sent: Sent) => boolean): void {
    this.sent = this.sent.filter(({ meaning, at }) => meaning !== null || performance.now() - at < STALE);
    for (const { act } of this.sent.filter(isWanted)) this.toHost({ act });
  }
}
