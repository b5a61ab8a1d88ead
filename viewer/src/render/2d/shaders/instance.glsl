// Unpacks one sprite instance, as `Frame.bodies` describes it.
in vec3 position;
in uvec4 path;
in uvec2 style;

// The start and the end of the interval being drawn, as interpolation factors between two frames.
uniform vec2 alphas;

const uvec4 BYTES = uvec4(0, 8, 16, 24);

vec2 positionAt(float alpha) {
  vec4 ends = uintBitsToFloat(path);
  return ends.xy + (ends.zw - ends.xy) * alpha;
}

vec3 tint() {
  return vec3((uvec3(style.x) >> BYTES.xyz) & 255u) / 255.0;
}

// The instance's brightness, its scale, and the brightness of its trail.
vec3 amounts() {
  return vec3((style.xyy >> BYTES.wzw) & 255u) * (4.0 / 255.0);
}

vec2 heading() {
  return normalize(vec2(ivec2(uvec2(style.y) << BYTES.wz) >> 24) + vec2(1e-3, 0));
}
