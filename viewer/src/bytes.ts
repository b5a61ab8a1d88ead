/** Decodes what the engine's binary formats have in common: length-prefixed sections, and JSON. */

/** The bit of a section's length that marks it. */
const MARK = 2 ** 31;

/**
 * Splits `bytes` into views of its sections. Each follows its length, a little-endian `u32`, and is
 * padded to a multiple of `alignment`. Throws a `RangeError` if one runs past the end of the buffer.
 * A section whose length has its top bit set is given as `unpack` has it.
 */
export function readSections<Buffer extends ArrayBufferLike>(
  bytes: Uint8Array<Buffer>,
  alignment = 1,
  unpack = (section: Uint8Array<Buffer>) => section,
): Uint8Array<Buffer>[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const sections = [];
  for (let at = 0; at < bytes.length; ) {
    const length = view.getUint32(at, true) % MARK;
    const section = new Uint8Array(bytes.buffer, bytes.byteOffset + at + 4, length);
    sections.push(view.getUint32(at, true) < MARK ? section : unpack(section));
    at += 4 + Math.ceil(length / alignment) * alignment;
  }
  return sections;
}

export function readJson<T>(bytes: Uint8Array): T {
  return JSON.parse(new TextDecoder().decode(bytes)) as T;
}
