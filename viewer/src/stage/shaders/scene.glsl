// What every shader knows about the scene. Colours stay in sRGB from mesh to screen, as paint does.

// The values of `Finish` in core.
const int MATTE = 0, GLOSSY = 1, FLAT = 2, PLAIN = 3, WATER = 4;

uniform vec3 sky, haze, patches, shade, accent;
uniform vec3 sun; // toward the light
uniform vec2 hazeRange;
uniform vec2 screen; // in pixels
uniform float time, wind;
uniform sampler2D shadows;

vec3 hazed(vec3 colour, vec3 at) {
  return mix(colour, haze, smoothstep(hazeRange.x, hazeRange.y, distance(at, cameraPosition)));
}

// Multiplying a colour by itself as it darkens keeps shade rich where plain darkening turns grey.
vec3 shaded(vec3 colour, float amount) {
  return colour * mix(vec3(1.0), shade * mix(vec3(1.08), colour, 0.22), amount);
}

float speckle(vec2 cell) {
  vec3 mixed = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
  mixed += dot(mixed, mixed.yzx + 33.33);
  return fract((mixed.x + mixed.y) * mixed.z);
}

// Value noise, from 0 to 1.
float noise(vec2 at) {
  vec2 cell = floor(at), within = smoothstep(0.0, 1.0, at - cell);
  vec2 low = vec2(speckle(cell), speckle(cell + vec2(0, 1)));
  vec2 high = vec2(speckle(cell + vec2(1, 0)), speckle(cell + 1.0));
  vec2 across = mix(low, high, within.x);
  return mix(across.x, across.y, within.y);
}
