/** Reads the bytes that `Frame::to_bytes` writes. */

import type { Frame } from "./protocol";

/** A frame with the bytes that its sections stand for. */
export interface DecodedFrame extends Frame {
  readonly sections: readonly Uint8Array[];
}

export function readFrame(buffer: ArrayBuffer): DecodedFrame {
  const view = new DataView(buffer);
  const parts = [];
  for (let at = 0; at < buffer.byteLength; ) {
    const length = view.getUint32(at, true);
    parts.push(new Uint8Array(buffer, at + 4, length));
    at += 4 + Math.ceil(length / 4) * 4;
  }
  const [json, ...sections] = parts;
  return { ...(JSON.parse(new TextDecoder().decode(json)) as Frame), sections };
}
