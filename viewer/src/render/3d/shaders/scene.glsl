// The uniforms and the lighting, fog and noise helpers that are prepended to every 3D shader. Colours stay in sRGB
// from mesh to screen.

// The values of `Finish` in core.
const int MATTE = 0, GLOSSY = 1, FLAT = 2, PLAIN = 3, WATER = 4, SKIN = 5, CLOTH = 6, HAIR = 7, EYE = 8;

uniform vec3 sky, haze, patches, shade, accent;
uniform vec3 sun; // toward the light
uniform vec2 hazeRange;
uniform float dissolveDistance; // how near the camera a body dissolves
uniform vec2 screen; // in pixels
uniform float time, wind;
uniform sampler2D shadows;
uniform bool transparent; // whether the page shows through in place of the sky and the ground

// For a sun that is fixed in the world. `scenery.ts` and `shadow-map.ts` set these.
uniform bool sunny;
uniform vec3 sunlight, sunShadowTexel;
uniform mat4 sunShadowMatrix;
uniform sampler2DShadow sunShadowMap;

// The haze along a line of sight. It glows toward a fixed sun.
vec3 hazeAlong(vec3 along) {
  float toward = max(dot(along, sun), 0.0);
  return mix(mix(haze, sky, 0.28), sunlight * vec3(1.0, 0.98, 0.92), 0.85 * toward * toward);
}

vec3 hazed(vec3 colour, vec3 at) {
  float away = distance(at, cameraPosition);
  if (!sunny) return mix(colour, haze, smoothstep(hazeRange.x, hazeRange.y, away));
  return mix(colour, hazeAlong((at - cameraPosition) / away), 1.0 - exp(-max(away - hazeRange.x, 0.0) / hazeRange.y));
}

// Applies the fog. Over a transparent background, the colour fades out instead.
vec4 finalColour(vec3 colour, vec3 at) {
  if (!transparent) return vec4(hazed(colour, at), 1.0);
  return vec4(colour, 1.0) * (hazed(vec3(1.0), at) - hazed(vec3(0.0), at)).g;
}

// 1 where a fixed sun reaches a surface, and 0 in a cast shadow.
float sunVisibility(vec3 at, vec3 normal) {
  if (sunShadowTexel.z == 0.0) return 1.0;
  // A normal-offset bias prevents shadow acne.
  vec3 seen = (sunShadowMatrix * vec4(at + (normal * 2.2 + sun * 2.5) * sunShadowTexel.z, 1.0)).xyz * 0.5 + 0.5;
  vec2 inside = min(seen.xy, 1.0 - seen.xy), a = vec2(1.1, 0.4) * sunShadowTexel.xy, b = vec2(-0.4, 1.1) * sunShadowTexel.xy;
  if (min(inside.x, inside.y) < 0.0 || seen.z > 1.0) return 1.0;
  return 0.25 * (textureLod(sunShadowMap, vec3(seen.xy + a, seen.z), 0.0) + textureLod(sunShadowMap, vec3(seen.xy - a, seen.z), 0.0)
    + textureLod(sunShadowMap, vec3(seen.xy + b, seen.z), 0.0) + textureLod(sunShadowMap, vec3(seen.xy - b, seen.z), 0.0));
}

// The toon ramp for a fixed sun, from the cosine of its angle to the normal.
float sunRamp(float cosine) {
  return 0.72 * smoothstep(0.0, 0.22, cosine) + 0.28 * smoothstep(0.2, 0.8, cosine);
}

// A colour under a fixed sun, of which it gets `light`. The sky cools its shade from above, and
// the ground warms it from below.
vec3 daylit(vec3 colour, vec3 normal, float light) {
  vec3 ambient = shade * mix(vec3(1.08), colour, 0.2) * (vec3(1.0, 0.99, 0.97) + normal.y * vec3(0.02, 0.07, 0.13));
  ambient *= 1.0 + 0.07 * dot(normal.xz, sun.zx * vec2(1.0, -1.0));
  return mix(colour * ambient, colour * sunlight * 1.12 + 0.035 * sunlight, light);
}

// Multiplying a colour by itself as it darkens keeps shade rich where plain darkening turns grey.
vec3 shaded(vec3 colour, float amount) {
  return colour * mix(vec3(1.0), shade * mix(vec3(1.08), colour, 0.22), amount);
}

float hash(vec2 cell) {
  vec3 mixed = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
  mixed += dot(mixed, mixed.yzx + 33.33);
  return fract((mixed.x + mixed.y) * mixed.z);
}

// Value noise, from 0 to 1.
float noise(vec2 at) {
  vec2 cell = floor(at), within = smoothstep(0.0, 1.0, at - cell);
  vec2 low = vec2(hash(cell), hash(cell + vec2(0, 1)));
  vec2 high = vec2(hash(cell + vec2(1, 0)), hash(cell + 1.0));
  vec2 across = mix(low, high, within.x);
  return mix(across.x, across.y, within.y);
}
