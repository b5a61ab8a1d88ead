/** The actions that a page has sent and heard nothing of. Each has a key, so sending it again never does it twice. */

import { idempotencyKey, type Send } from "../host";
import type { ActionArguments } from "./action-form";

export interface PendingAction {
  readonly act: { serial: number; name: string; arguments: ActionArguments; once: number };
  /** What the person meant by it, if it came from a form. A second press means the same. */
  readonly intent: string | null;
  readonly at: number;
}

/** Milliseconds after which a press with no form is no longer what the person wants. */
const STALE_AFTER = 10_000;

export class PendingActions {
  private pending: PendingAction[] = [];
  private serial = 0;

  constructor(private readonly toHost: Send) {}

  /** For a moving pointer, whose next place makes up for one that is lost. */
  sendAndForget(name: string, values: ActionArguments): void {
    this.toHost({ act: { serial: ++this.serial, name, arguments: values } });
  }

  send(name: string, values: ActionArguments, intent: string | null): void {
    const earlier = this.pending.find((action) => action.intent !== null && action.act.name === name);
    const once = earlier?.intent === intent ? earlier.act.once : idempotencyKey();
    const act = { serial: ++this.serial, name, arguments: values, once };
    this.pending = [...this.pending.filter((action) => action !== earlier), { act, intent, at: performance.now() }];
    this.toHost({ act });
  }

  /** Gives what this answer is to, unless that has been answered or overtaken. */
  onAnswer(serial: number | null): PendingAction | undefined {
    const answered = this.pending.find(({ act }) => act.serial === serial);
    this.pending = this.pending.filter((action) => action !== answered);
    return answered;
  }

  /** For a new connection, which may or may not have what was sent on the last. */
  resend(isWanted: (action: PendingAction) => boolean): void {
    this.pending = this.pending.filter(({ intent, at }) => intent !== null || performance.now() - at < STALE_AFTER);
    for (const { act } of this.pending.filter(isWanted)) this.toHost({ act });
  }
}
