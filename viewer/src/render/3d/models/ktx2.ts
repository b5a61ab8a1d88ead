/** The transcoder of KTX2 (Basis Universal) textures. A page fetches this only for a file that has one. */

import type { WebGLRenderer } from "three";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

/** The worker's script beside the page, which `vite.config.js` writes. The element has none, and makes it from a blob. */
declare const KTX2_WORKER: string | null;

export async function createLoader(renderer: WebGLRenderer): Promise<KTX2Loader> {
  const loader = new KTX2Loader().detectSupport(renderer);
  await loader.init();
  // A worker made from a blob would have the page's security policy, under which the transcoder cannot run.
  if (KTX2_WORKER) {
    URL.revokeObjectURL(loader.workerSourceURL);
    loader.workerSourceURL = new URL(KTX2_WORKER, document.baseURI).href;
  }
  return loader;
}
