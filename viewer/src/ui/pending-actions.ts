/** Tracks the actions that the host has not answered yet. Each has an idempotency key, so it is safe to resend. */

import { idempotencyKey, type Send } from "../host";
import type { ActionArguments } from "./action-form";

export interface PendingAction {
  readonly act: { serial: number; name: string; arguments: ActionArguments; once: number };
  /** The form's content, if the action came from a form. Submitting the same content again reuses the idempotency key. */
  readonly intent: string | null;
  readonly at: number;
}

/** Milliseconds after which an action that had no form is too old to resend. */
const STALE_AFTER = 10_000;

export class PendingActions {
  private pending: PendingAction[] = [];
  private serial = 0;

  constructor(private readonly toHost: Send) {}

  /** For pointer moves, where the next position makes up for one that is lost. */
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

  /** Removes and returns the action with this serial, unless it was already answered or superseded. */
  onAnswer(serial: number | null): PendingAction | undefined {
    const answered = this.pending.find(({ act }) => act.serial === serial);
    this.pending = this.pending.filter((action) => action !== answered);
    return answered;
  }

  /** Resends after a reconnect, since the host may or may not have received them. */
  resend(isWanted: (action: PendingAction) => boolean): void {
    this.pending = this.pending.filter(({ intent, at }) => intent !== null || performance.now() - at < STALE_AFTER);
    for (const { act } of this.pending.filter(isWanted)) this.toHost({ act });
  }
}
