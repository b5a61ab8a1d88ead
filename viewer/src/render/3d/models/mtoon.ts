/** VRM's toon material, from three-vrm. A page fetches this only for a file that has one. */

import { MToonMaterialLoaderPlugin } from "@pixiv/three-vrm-materials-mtoon";
import { VRMMaterialsV0CompatPlugin } from "@pixiv/three-vrm-materials-v0compat";
import type { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export function register(loader: GLTFLoader): void {
  loader.register((parser) => new VRMMaterialsV0CompatPlugin(parser));
  loader.register((parser) => new MToonMaterialLoaderPlugin(parser));
}
