/** The interface between the page and its host, which runs the world: a server, or the engine in a worker. */

import type { Request } from "./protocol";

/** Sends a request to the host. While there is no connection it is dropped. */
export type Send = (request: Request) => void;

/** A file that the page downloads from the host. `import` uploads a snapshot instead, and gets back a text report. */
export type Resource =
  | { list: string; form: "items" | "txt" | "json" }
  | { body: number }
  | { import: Blob }
  | { backup: string }
  | "snapshot";

export interface Host {
  readonly send: Send;
  /** Rejects with a message that is fit to show to the user. */
  readonly fetch: (resource: Resource) => Promise<Blob>;
  /** Lists the backups. Only for a host that stores them where the user cannot browse them. */
  readonly backups?: () => Promise<string[]>;
  /** Requests persistent storage, and resolves to whether it was granted. Only for a save that is in the browser. */
  readonly persist?: () => Promise<boolean>;
}

/** The callbacks through which a host reaches the page. */
export interface HostListener {
  receive(bytes: ArrayBuffer): void;
  /** `reason` is empty unless the host gave one. */
  onDisconnect(reason: string): void;
}

/** A random 53-bit key. A host applies an input once, however often it is sent with the same key. */
export function idempotencyKey(): number {
  return Number(crypto.getRandomValues(new BigUint64Array(1))[0] >> 11n);
}

/** The message of a caught value. */
export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
