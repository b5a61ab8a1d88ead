// Applies a vertex's morph deltas, each scaled by its target's weight. `morphs.ts` lays them out.

#ifdef MORPHS
in vec2 morphRange; // the index of the first delta, and their number
uniform vec4 morphs[MORPHS / 4];
uniform highp isampler2D positionDeltas, normalDeltas;
#endif

void morph(inout vec3 at, inout vec3 outward) {
#ifdef MORPHS
  int row = textureSize(positionDeltas, 0).x;
  for (int delta = int(morphRange.x), end = delta + int(morphRange.y); delta < end; delta++) {
    ivec2 texel = ivec2(delta % row, delta / row);
    ivec4 move = texelFetch(positionDeltas, texel, 0);
    float weight = morphs[move.w / 4][move.w % 4];
    if (weight == 0.0) continue;
    at += vec3(move.xyz) * (weight / 32768.0);
    outward += vec3(texelFetch(normalDeltas, texel, 0).xyz) * (weight / 63.0);
  }
#endif
}
