/** The error type that the package throws. */

import type { Mistake } from "./types.js";

/** Why a world could not be loaded, or did not accept something. The message is fit to show. */
export class WorldError extends Error {
  override readonly name = "WorldError";

  constructor(
    message: string,
    /** Empty unless the cause is mistakes in the world's files. */
    readonly mistakes: readonly Mistake[] = [],
  ) {
    super(message);
  }
}
