// Adds a vertex's shifts, each by its morph's weight. `morphs.ts` lays them out.

#ifdef MORPHS
in vec2 shifts; // the first, and how many
uniform vec4 morphs[MORPHS / 4];
uniform highp isampler2D moves, turns;
#endif

void morph(inout vec3 at, inout vec3 outward) {
#ifdef MORPHS
  int row = textureSize(moves, 0).x;
  for (int shift = int(shifts.x), end = shift + int(shifts.y); shift < end; shift++) {
    ivec2 texel = ivec2(shift % row, shift / row);
    ivec4 move = texelFetch(moves, texel, 0);
    float weight = morphs[move.w / 4][move.w % 4];
    if (weight == 0.0) continue;
    at += vec3(move.xyz) * (weight / 32768.0);
    outward += vec3(texelFetch(turns, texel, 0).xyz) * (weight / 63.0);
  }
#endif
}
