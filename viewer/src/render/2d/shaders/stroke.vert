// Builds the quad for one segment of a body's trail, with room for its soft ends.
uniform float radius;

// Along and across the stroke from its start, and its length, in widths of its core.
out vec3 within;
out vec3 light;
// How many of those widths the halo spreads over.
out float spread;

// The core's width, as a fraction of the body's radius.
const float CORE = 0.13;

void main() {
  vec2 from = positionAt(alphas.x), way = positionAt(alphas.y) - from;
  float span = length(way), trail = amounts().z;
  float wanted = CORE * radius, width = max(wanted, 0.7 * view.z);
  float thinness = wanted / width;
  // From afar a halo would only be haze, and costly.
  spread = mix(2.0, 26.0, smoothstep(0.1, 0.6, thinness));
  within = vec3(position.xy * vec2(0.5, 1) * spread, span / width);
  within.x += max(position.x, 0.0) * within.z;
  light = tint() * trail * pow(thinness, 0.4);
  vec2 ahead = way / max(span, 1e-9);
  vec2 corner = from + (ahead * within.x + vec2(-ahead.y, ahead.x) * within.y) * width;
  gl_Position = trail * span > 0.0 ? toClip(corner) : vec4(2, 2, 2, 1);
}
