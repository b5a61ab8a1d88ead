// Draws one segment of a trail: a bright core in a soft halo.

in vec3 within;
in vec3 light;
in float spread;
out vec4 colour;

// One stroke's soft end and the next one's soft start add up to 1, so no joint shows.
float along(float softness) {
  return smoothstep(-softness, softness, within.x) - smoothstep(-softness, softness, within.x - within.z);
}

void main() {
  float aside = abs(within.y), window = 1.0 - aside / spread;
  float core = exp(-aside * aside), halo = 0.26 * window * window / (1.0 + 0.3 * aside);
  colour = vec4(light * (core * along(min(2.0, spread / 2.0)) + halo * along(spread / 2.0)), 0);
}
