/** The uniforms for a sun that moves, and for lamps. */

import { Vector3, Vector4 } from "three";
import type { Lighting } from "../../protocol";

/** Core's `MOST_LAMPS`. */
const MAX_LAMPS = 16;

const vectors = () => ({ value: Array.from({ length: MAX_LAMPS }, () => new Vector4()) });

/** As they are in a world whose sun stands still. */
export function lightingUniforms() {
  return {
    exposure: { value: new Vector3(1, 1, 1) },
    disc: { value: 1 },
    stars: { value: 0 },
    lampCount: { value: 0 },
    lamps: vectors(),
    lampRooms: vectors(),
    lampStoreys: vectors(),
    lampColours: { value: Array.from({ length: MAX_LAMPS }, () => new Vector3()) },
  };
}

type Uniforms = ReturnType<typeof lightingUniforms> & Record<"sun" | "sunlight" | "sky" | "haze", { value: Vector3 }>;

export function showLighting(uniforms: Uniforms, lighting?: Lighting | null): void {
  uniforms.exposure.value.fromArray(lighting?.exposure ?? [1, 1, 1]);
  uniforms.disc.value = lighting?.disc ?? 1;
  uniforms.stars.value = lighting?.stars ?? 0;
  uniforms.lampCount.value = lighting?.lamps.length ?? 0;
  if (!lighting) return;
  uniforms.sun.value.fromArray(lighting.toward);
  for (const name of ["sunlight", "sky", "haze"] as const) uniforms[name].value.fromArray(lighting[name]);
  lighting.lamps.forEach(({ at, range, colour, room, storey }, index) => {
    uniforms.lamps.value[index].set(...at, range);
    uniforms.lampColours.value[index].fromArray(colour);
    uniforms.lampRooms.value[index].fromArray(room ?? [0, 0, 0, 0]);
    uniforms.lampStoreys.value[index].fromArray(storey);
  });
}
