// Fades the trails, and reprojects them so that they stay in place while the camera moves.
uniform sampler2D source;
// The `view` that `source` was drawn with.
uniform vec3 previousView;
// The fraction of a trail's lifetime that has passed since then.
uniform float fade;

in vec2 clip;
out vec4 colour;

// Light decays toward minus FLOOR, so that even the BRIGHTEST is exactly 0 at the end of its life.
const float BRIGHTEST = 3.0, FLOOR = 0.025;

void main() {
  vec2 shift = (view.xy - previousView.xy) / screen * vec2(2, -2);
  vec2 was = (clip * view.z + shift) / previousView.z;
  bool kept = fade < 1.0 && all(lessThan(abs(was), vec2(1)));
  vec3 light = kept ? textureLod(source, was * 0.5 + 0.5, 0.0).rgb : vec3(0);
  float peak = maxComponent(light);
  float left = (min(peak, BRIGHTEST) + FLOOR) * pow(FLOOR / (BRIGHTEST + FLOOR), fade) - FLOOR;
  colour = vec4(left > 0.0 ? light * (left / peak) : vec3(0), 0);
}
