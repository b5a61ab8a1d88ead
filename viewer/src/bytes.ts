/** Decodes what the engine's binary formats have in common: length-prefixed sections, and JSON. */

/**
 * Splits `bytes` into views of its sections. Each follows its length, a little-endian `u32`, and is
 * padded to a multiple of `alignment`. Throws a `RangeError` if one runs past the end of the buffer.
 */
export function readSections<Buffer extends ArrayBufferLike>(bytes: Uint8Array<Buffer>, alignment = 1): Uint8Array<Buffer>[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const sections = [];
  for (let at = 0; at < bytes.length; ) {
    const length = view.getUint32(at, true);
    sections.push(new Uint8Array(bytes.buffer, bytes.byteOffset + at + 4, length));
    at += 4 + Math.ceil(length / alignment) * alignment;
  }
  return sections;
}

export function readJson<T>(bytes: Uint8Array): T {
  return JSON.parse(new TextDecoder().decode(bytes)) as T;
}
