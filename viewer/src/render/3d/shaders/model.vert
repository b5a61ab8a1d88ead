
// Goes before the vertex shader of an artist's material, and poses a copy by its record. `batch.ts` lays those out.

uniform highp sampler2D records;
uniform int recordSize, weightsStart;
#ifdef SKINNED
in vec4 skinIndex, skinWeight;
#endif
out vec3 place;
out float darkness; // of a planar shadow

#ifdef USE_MORPHTARGETS
// With this, three.js leaves the weights to us.
#define USE_INSTANCING_MORPH
const float morphTargetBaseInfluence = 1.0;
float morphTargetInfluences[MORPHTARGETS_COUNT];
#endif

vec4 record(int texel) {
  int at = gl_InstanceID * recordSize + texel, row = textureSize(records, 0).x;
  return texelFetch(records, ivec2(at % row, at / row), 0);
}

mat4 jointMatrix(float joint) {
  int first = 1 + 3 * int(joint);
  return transpose(mat4(record(first), record(first + 1), record(first + 2), vec4(0.0, 0.0, 0.0, 1.0)));
}

// Gives the matrix into the world's space, and reads the morph weights.
mat4 readPose() {
#ifdef USE_MORPHTARGETS
  for (int i = 0; i < MORPHTARGETS_COUNT; i++) morphTargetInfluences[i] = record(weightsStart + i / 4)[i % 4];
#endif
#ifdef SKINNED
  return jointMatrix(skinIndex.x) * skinWeight.x + jointMatrix(skinIndex.y) * skinWeight.y
    + jointMatrix(skinIndex.z) * skinWeight.z + jointMatrix(skinIndex.w) * skinWeight.w;
#else
  return jointMatrix(0.0);
#endif
}

// The model matrix is at most a mirror, so applying it here takes it out again.
vec3 posedNormal(mat4 pose, vec3 outward) {
  return normalize(mat3(modelMatrix) * (outward * inverse(mat3(pose))));
}

vec3 posedPosition(mat4 pose, vec3 at) {
  place = (pose * vec4(at, 1.0)).xyz;
#if defined(SHADOW) && !defined(LEVEL)
  if (!sunny) darkness = flatten(place, record(0).xyz);
#endif
  return mat3(modelMatrix) * place;
}
