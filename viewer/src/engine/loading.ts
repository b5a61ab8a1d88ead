/** Gets the engine's code, and a world's files from wherever they are. */

import { why } from "../host";
import { WorldError } from "../package/error";
import { isMissing, noSuchFile, plain, Satchel, type Disk } from "./disk";
import { Engine } from "./engine";
import { node } from "./node";

/** One byte more than the engine takes of any file. */
const MOST_BYTES = (32 << 20) + 1;
/** A bare word, which is a shipped world's name. */
const SHIPPED = /^[\w-]+$/;
const MAIN_FILE = "world.toml";
/** The one other file that `liveling new` writes. */
const USUAL_FILE = "looks.toml";

/** An engine that holds a world's rules. */
export interface Loaded {
  readonly engine: Engine;
  readonly name: string;
  /** Differs with the engine's version, and with the world's files. */
  readonly edition: string;
}

/** Where a page finds a world. */
export interface Address {
  /** A shipped world's name, or the absolute URL of a file or a folder. */
  readonly src: string;
  /** A folder's TOML files besides `world.toml`, since a web server does not list them. With none, the usual one if it is there. */
  readonly files?: readonly string[];
}

export async function compile(address: URL): Promise<WebAssembly.Module> {
  if (node && address.protocol === "file:") return WebAssembly.compile(node.getBuiltinModule("fs").readFileSync(address));
  const response = await fetch(address);
  if (!response.ok) throw new Error(`cannot fetch the engine from ${address.href}: status ${response.status}`);
  const streams = response.headers.get("content-type") === "application/wasm";
  return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

/** A bare word is a shipped world's name, and anything else a URL from `base`. */
export function locate(src: string, base: string): string {
  return SHIPPED.test(src) ? src : new URL(src, base).href;
}

export async function loadFrom(module: WebAssembly.Module, disk: Disk, path: string): Promise<Loaded> {
  const engine = await Engine.start(module, disk);
  return { engine, ...engine.call("load", { path })[0] };
}

export function loadGiven(module: WebAssembly.Module, files: Record<string, string | Uint8Array>): Promise<Loaded> {
  const satchel = new Satchel();
  for (const [path, content] of Object.entries(files)) {
    satchel.files.set(plain(`world/${path}`), typeof content === "string" ? new TextEncoder().encode(content) : content);
  }
  return loadFrom(module, satchel, "world");
}

export async function loadRemote(module: WebAssembly.Module, { src, files }: Address): Promise<Loaded> {
  const satchel = new Satchel();
  if (SHIPPED.test(src)) return loadFrom(module, satchel, src);
  const folder = new URL(src);
  const parts = folder.pathname.split("/").filter(Boolean);
  const first = /\.toml$/i.test(folder.pathname) ? decodeURIComponent(parts.pop() ?? "") : MAIN_FILE;
  folder.pathname = `/${[...parts, ""].join("/")}`;
  const home = decodeURIComponent(parts.at(-1) ?? "world");
  const gather = (name: string) => {
    const address = new URL(name.split("/").map(encodeURIComponent).join("/") + folder.search, folder);
    return download(address).then((file) => (satchel.files.set(plain(`${home}/${name}`), file), { address, file }));
  };
  const isFolder = first.toLowerCase() === MAIN_FILE;
  const [main, ...others] = await Promise.all([first, ...(isFolder ? (files ?? [USUAL_FILE]) : [])].map(gather));
  for (const { address, file } of [main, ...others.filter(({ file }) => files ?? !isMissing(file))]) {
    if (file instanceof Error) throw new WorldError(`cannot read ${address.href}: ${file.message}`);
  }
  // Only the engine knows which models and pictures the world names, and it says so by asking for them.
  const engine = await Engine.start(module, satchel);
  for (;;) {
    try {
      return { engine, ...engine.call("load", { path: `${home}/${first}` })[0] };
    } catch (error) {
      const wanted = [...satchel.missed].filter((path) => path.startsWith(`${home}/`) && !satchel.files.has(path));
      if (wanted.length) await Promise.all(wanted.map((path) => gather(path.slice(home.length + 1))));
      else throw isFolder && !files && error instanceof WorldError ? withHint(error) : error;
    }
  }
}

function withHint({ message, mistakes }: WorldError): WorldError {
  return new WorldError(`${message}\nOnly ${MAIN_FILE} and ${USUAL_FILE} were looked for. Name any other TOML files in \`files\`.`, mistakes);
}

async function download(address: URL): Promise<Uint8Array | Error> {
  try {
    const response = await fetch(address);
    // Some servers answer with their front page for whatever they lack.
    if (response.status === 404 || response.headers.get("content-type")?.startsWith("text/html")) return noSuchFile();
    if (!response.ok || !response.body) return new Error(`the server answered with status ${response.status}`);
    const [reader, chunks] = [response.body.getReader(), [] as Uint8Array<ArrayBuffer>[]];
    for (let length = 0; length < MOST_BYTES; ) {
      const { value } = await reader.read();
      if (!value) break;
      chunks.push(value);
      length += value.length;
    }
    await reader.cancel();
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  } catch (error) {
    return new Error(why(error));
  }
}
