// Procedural textures for paved areas. Each gives a colour, and its opacity over the ground.

// The values of `Surface` in core.
const int FLAGS = 0, GRAVEL = 1, EARTH = 2, BOARDS = 3;

uniform vec4 pavings[PAVINGS]; // each one's colour and surface

// Returns the nearest Voronoi point, and roughly the distance to the border of its cell.
vec3 voronoi(vec2 at) {
  vec2 corner = floor(at - 0.5), nearest = at;
  float first = 9.0, second = 9.0;
  for (int index = 0; index < 4; index++) {
    vec2 cell = corner + vec2(index & 1, index >> 1);
    vec2 point = cell + 0.5 + 0.62 * (vec2(hash(cell), hash(cell + 17.0)) - 0.5);
    float apart = distance(point, at);
    second = min(second, max(apart, first));
    if (apart < first) nearest = point;
    first = min(first, apart);
  }
  // Pulling in what is far from the point rounds off the corners.
  return vec3(nearest, 0.5 * (second - first) - 0.14 * first * first * first);
}

// `edge` is the signed distance outside the area, and `pixel` is a pixel's width, both in metres.
vec4 paving(vec2 at, float edge, float pixel) {
  ivec2 size = textureSize(groundMap, 0);
  ivec2 texel = clamp(ivec2((at - groundBox.xy) / groundBox.zw * vec2(size)), ivec2(0), size - 1);
  vec4 area = pavings[int(texelFetch(groundMap, texel, 0).g * 255.0 + 0.5)];
  int surface = int(area.a);
  float mottle = noise(at * 3.1) - 0.5;
  if (surface == BOARDS) {
    float across = at.y / 0.2, seam = smoothstep(0.5 - 0.04 - pixel * 3.0, 0.5, abs(fract(across) - 0.5));
    return vec4(area.rgb * (0.94 + 0.12 * hash(vec2(floor(across))) - 0.2 * seam), step(edge, 0.0));
  }
  float cover = smoothstep(0.05 + pixel, -0.05 - pixel, edge + 0.25 * mottle);
  if (surface == EARTH) return vec4(area.rgb * (1.0 + 0.1 * mottle + 0.04 * smoothstep(0.0, -0.6, edge)), cover);

  float width = surface == FLAGS ? 0.52 : 0.055, blur = pixel / width;
  vec3 stone = voronoi(at / width);
  float tone = hash(floor(stone.xy) + 5.0) - 0.5, warmth = hash(floor(stone.xy) + 9.0) - 0.5;
  vec3 colour = area.rgb * (1.0 + 0.06 * mottle);
  vec3 own = colour * (1.0 + 0.15 * tone + warmth * vec3(0.05, 0.0, -0.08));
  float solid = smoothstep(0.012 - 0.4 * blur, 0.04 + 0.4 * blur, stone.z);
  if (surface == GRAVEL) return vec4(mix(own * (0.84 + 0.2 * solid), colour, smoothstep(0.3, 1.2, blur)), cover);

  // A flagstone is drawn whole or not at all, and its rim catches the light on one side.
  solid *= step(sampleGroundMap(stone.xy * width).r, -0.08);
  own *= 1.0 + 0.16 * dot(normalize(at / width - stone.xy), sun.xz) * smoothstep(0.1, 0.02, stone.z);
  vec3 joint = mix(area.rgb * vec3(0.72, 0.68, 0.6), patches * 0.9, smoothstep(-0.5, 0.1, edge + mottle));
  return vec4(mix(joint, own, solid), max(solid, cover));
}
