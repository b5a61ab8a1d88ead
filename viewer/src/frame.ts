/** Decodes a frame from the bytes that `Frame::to_bytes` writes. */

import { unzlibSync } from "fflate";
import { readJson, readSections } from "./bytes";
import type { Frame } from "./protocol";

/** A frame's JSON, with the binary sections that it refers to by index. */
export interface DecodedFrame extends Frame {
  readonly sections: readonly Uint8Array[];
}

export function readFrame(buffer: ArrayBuffer): DecodedFrame {
  const [json, ...sections] = readSections(new Uint8Array(buffer), 4, (section) => unzlibSync(section));
  return { ...readJson<Frame>(json), sections };
}
