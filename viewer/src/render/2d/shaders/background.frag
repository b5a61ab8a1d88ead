// Draws the canvas, its grid, the trails and the selection ring.

uniform sampler2D trails;
uniform vec4 corners;
uniform vec3 paper, ground, lines, accent;
// The spacing of the grid's finest lines, or 0 for no grid.
uniform float spacing;
// How far the canvas fades on each side of its edge, in CSS pixels.
uniform float softness;
// The x, y and radius of the selected body.
uniform vec3 ring;

in vec2 clip;
out vec4 colour;

// Every fifth line is stronger, and every fifth of those, so that a grid shows at any zoom.
const float MAJOR = 5.0;
// Lines that are closer than this many CSS pixels have faded out.
const float CLOSEST = 4.0;

float hash(vec2 cell) {
  uvec2 bits = uvec2(ivec2(cell)) * uvec2(0x9e3779b1u, 0x85ebca77u);
  uint mixed = (bits.x ^ (bits.y >> 7) ^ (bits.y << 11)) * 0xc2b2ae3du;
  return float((mixed ^ (mixed >> 15)) * 0x27d4eb2fu >> 8) / 16777216.0;
}

// How much of the grid's colour lies on a point.
float grid(vec2 place) {
  float pixel = view.z * pixelRatio, strength = 0.0;
  float every = spacing * pow(MAJOR, max(ceil(log(CLOSEST * pixel / spacing) / log(MAJOR)), 0.0));
  for (int level = 0; level < 3; level++, every *= MAJOR) {
    float rank = log(every / (CLOSEST * pixel)) / log(MAJOR);
    vec2 cell = place / every, gap = abs(cell - round(cell)) * every / pixel;
    vec2 line = clamp((0.5 - gap) * pixelRatio + 0.5, 0.0, 1.0);
    float weight = min(rank, 2.0) * 0.3;
    // Crossings are points of light, and no two cells are quite the same shade.
    float lamp = exp(-0.5 * dot(gap, gap)) * pow(hash(round(cell)), 4.0) * 5.0;
    float cellShade = hash(floor(cell) + 977.0) * 0.13 * clamp(2.0 - rank, 0.0, 1.0);
    strength = max(strength, weight * (max(line.x, line.y) + lamp)) + min(weight * 3.0, 1.0) * cellShade;
  }
  return strength;
}

void main() {
  vec2 place = toWorld(clip);
  float pixel = view.z * pixelRatio;
  vec2 inset = min(place - corners.xy, corners.zw - place) / pixel;
  float onCanvas = smoothstep(-softness, softness, inset.x) * smoothstep(-softness, softness, inset.y);
  float lit = spacing > 0.0 && !transparent ? grid(place - corners.xy) : 0.0;
  vec3 shade = transparent ? vec3(0) : mix(paper, mix(ground, lines, lit), onCanvas);

  // Trails brighten the grid's lines. Their light is tone-mapped, so that it saturates toward white.
  vec3 light = texture(trails, clip * 0.5 + 0.5).rgb;
  light += min(light, 0.1) * 2.5 * lit;
  float peak = maxComponent(light);
  shade += (1.0 - shade) * (1.0 - exp(-1.9 * light - 0.12 * peak * peak));

  float offRing = abs(distance(place, ring.xy) - 1.5 * ring.z - 6.0 * pixel) / pixel;
  colour = vec4(shade, transparent ? maxComponent(shade) : 1.0);
  colour = mix(colour, vec4(accent, 1), ring.z > 0.0 ? clamp(1.3 - offRing, 0.0, 1.0) : 0.0);
}
