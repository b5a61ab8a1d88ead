/** Locates the package's `engine.wasm`, and compiles it once for all worlds. */

import { compile } from "../engine/loading";

/** The package's build writes `new URL("./engine.wasm", import.meta.url)` here, for a user's bundler to find. */
declare const ENGINE_URL: URL;

let module: Promise<WebAssembly.Module> | undefined;

export function engineUrl(): URL {
  return ENGINE_URL;
}

export function engineModule(): Promise<WebAssembly.Module> {
  return (module ??= compile(engineUrl()).catch((error: unknown) => {
    module = undefined;
    throw error;
  }));
}
