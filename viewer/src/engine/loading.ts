/** Compiles the wasm engine, and loads a world's files into it from a disk, from memory or from a URL. */

import { errorMessage } from "../host";
import { WorldError } from "../package/error";
import { isMissing, noSuchFile, normalisePath, MemoryDisk, type Disk } from "./disk";
import { Engine, type Additions } from "./engine";
import { node } from "./node";

/** One byte over the engine's limit on a file's size, so that the engine still sees when a file is too large. */
const MAX_BYTES = (128 << 20) + 1;
/** A bare word, which is a shipped world's name. */
const SHIPPED_NAME = /^[\w-]+$/;
const MAIN_FILE = "world.toml";
/** The one other file that `liveling new` writes. */
const DEFAULT_EXTRA_FILE = "looks.toml";

/** An engine instance with a world's files loaded. */
export interface LoadedWorld {
  readonly engine: Engine;
  readonly name: string;
  /** Identifies the engine's version together with the content of the world's files. */
  readonly edition: string;
}

/** What a game brings, and its level's triangles. */
export type Brought = readonly [Additions?, Uint8Array?];

/** Where a page finds a world. */
export interface WorldAddress {
  /** A shipped world's name, or the absolute URL of a file or a folder. */
  readonly src: string;
  /**
   * A folder's TOML files besides `world.toml`, since a web server does not list them. Defaults to `looks.toml`, if
   * present.
   */
  readonly files?: readonly string[];
}

export async function compile(address: URL): Promise<WebAssembly.Module> {
  if (node && address.protocol === "file:") return WebAssembly.compile(node.getBuiltinModule("fs").readFileSync(address));
  const response = await fetch(address);
  if (!response.ok) throw new Error(`cannot fetch the engine from ${address.href}: status ${response.status}`);
  const streams = response.headers.get("content-type") === "application/wasm";
  return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

/** Leaves a shipped world's name as it is, and resolves anything else as a URL relative to `base`. */
export function resolveSource(src: string, base: string): string {
  return SHIPPED_NAME.test(src) ? src : new URL(src, base).href;
}

export async function loadFromDisk(module: WebAssembly.Module, disk: Disk, path: string, [additions, triangles]: Brought = []): Promise<LoadedWorld> {
  const engine = await Engine.start(module, disk);
  return { engine, ...engine.call("load", { path, additions }, triangles)[0] };
}

export function loadFromMemory(module: WebAssembly.Module, files: Record<string, string | Uint8Array>, brought?: Brought): Promise<LoadedWorld> {
  const disk = new MemoryDisk();
  for (const [path, content] of Object.entries(files)) {
    disk.files.set(normalisePath(`world/${path}`), typeof content === "string" ? new TextEncoder().encode(content) : content);
  }
  return loadFromDisk(module, disk, "world", brought);
}

export async function loadFromUrl(module: WebAssembly.Module, { src, files }: WorldAddress, brought: Brought = []): Promise<LoadedWorld> {
  const disk = new MemoryDisk();
  if (SHIPPED_NAME.test(src)) return loadFromDisk(module, disk, src, brought);
  const folder = new URL(src);
  const parts = folder.pathname.split("/").filter(Boolean);
  const first = /\.toml$/i.test(folder.pathname) ? decodeURIComponent(parts.pop() ?? "") : MAIN_FILE;
  folder.pathname = `/${[...parts, ""].join("/")}`;
  const root = decodeURIComponent(parts.at(-1) ?? "world");
  const fetchFile = (name: string) => {
    const address = new URL(name.split("/").map(encodeURIComponent).join("/") + folder.search, folder);
    return download(address).then((file) => (disk.files.set(normalisePath(`${root}/${name}`), file), { address, file }));
  };
  const isFolder = first.toLowerCase() === MAIN_FILE;
  const [main, ...others] = await Promise.all([first, ...(isFolder ? (files ?? [DEFAULT_EXTRA_FILE]) : [])].map(fetchFile));
  for (const { address, file } of [main, ...others.filter(({ file }) => files ?? !isMissing(file))]) {
    if (file instanceof Error) throw new WorldError(`cannot read ${address.href}: ${file.message}`);
  }
  // Only the engine knows which models and pictures a world needs. So load, fetch the files that it missed, and
  // retry.
  const engine = await Engine.start(module, disk);
  const wanted = () => [...disk.missed].filter((path) => path.startsWith(`${root}/`) && !disk.files.has(path));
  for (;;) {
    try {
      const [loaded] = engine.call("load", { path: `${root}/${first}`, additions: brought[0] }, brought[1]);
      // A world loads without its textures, so it is whole only once it has missed nothing.
      if (!wanted().length) return { engine, ...loaded };
    } catch (error) {
      if (!wanted().length) throw isFolder && !files && error instanceof WorldError ? withHint(error) : error;
    }
    await Promise.all(wanted().map((path) => fetchFile(path.slice(root.length + 1))));
  }
}

function withHint({ message, mistakes }: WorldError): WorldError {
  return new WorldError(`${message}\nOnly ${MAIN_FILE} and ${DEFAULT_EXTRA_FILE} were looked for. Name any other TOML files in \`files\`.`, mistakes);
}

async function download(address: URL): Promise<Uint8Array | Error> {
  try {
    const response = await fetch(address);
    // Some servers answer with their index page for any missing file.
    if (response.status === 404 || response.headers.get("content-type")?.startsWith("text/html")) return noSuchFile();
    if (!response.ok || !response.body) return new Error(`the server answered with status ${response.status}`);
    const [reader, chunks] = [response.body.getReader(), [] as Uint8Array<ArrayBuffer>[]];
    for (let length = 0; length < MAX_BYTES; ) {
      const { value } = await reader.read();
      if (!value) break;
      chunks.push(value);
      length += value.length;
    }
    await reader.cancel();
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  } catch (error) {
    return new Error(errorMessage(error));
  }
}
