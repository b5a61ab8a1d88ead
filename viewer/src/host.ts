/** What the page needs of whatever runs its world: a server, or the engine in a worker. */

import type { Request } from "./protocol";

/** Hands a request to the host. While there is no connection it is dropped. */
export type Send = (request: Request) => void;

/** Something that a page fetches whole. Handing over a snapshot fetches the words on what came of it. */
export type Resource =
  | { list: string; form: "items" | "txt" | "json" }
  | { body: number }
  | { import: Blob }
  | { backup: string }
  | "snapshot";

export interface Host {
  readonly send: Send;
  /** It fails with words for the person. */
  readonly fetch: (resource: Resource) => Promise<Blob>;
  /** The names of the backups, if they are somewhere that the person cannot look. */
  readonly backups?: () => Promise<string[]>;
  /** If the save is in the browser: asks it never to delete that, and gives its answer. */
  readonly persist?: () => Promise<boolean>;
}

/** What a host tells the page. */
export interface HostListener {
  receive(bytes: ArrayBuffer): void;
  /** `reason` is empty unless the host gave one. */
  onDisconnect(reason: string): void;
}

/** An idempotency key: a host applies an input once, however often it comes with the same one. */
export function idempotencyKey(): number {
  return Number(crypto.getRandomValues(new BigUint64Array(1))[0] >> 11n);
}

/** The words of something that was thrown. */
export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
