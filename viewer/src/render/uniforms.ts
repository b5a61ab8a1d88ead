/** The type of a material's uniforms, which both renderers use. */

import type { IUniform } from "three";

export type Uniforms = Record<string, IUniform>;
