/** The error type that the package throws. */

import type { ErrorKind, Mistake } from "./types.js";

/** Why a world could not be loaded, or did not accept something. The message is fit to show. */
export class WorldError extends Error {
  override readonly name = "WorldError";

  constructor(
    message: string,
    /** Empty unless the cause is mistakes in the world's files. */
    readonly mistakes: readonly Mistake[] = [],
    /** Match on this, since the wording may differ in a later release. */
    readonly kind: ErrorKind = mistakes.length ? "mistakes" : "invalid",
  ) {
    super(message);
  }
}
