// The uniforms and the lighting, fog and noise helpers that are prepended to every 3D shader. Colours stay in sRGB
// from mesh to screen.

// The values of `Finish` in core.
const int MATTE = 0, GLOSSY = 1, FLAT = 2, PLAIN = 3, WATER = 4, SKIN = 5, CLOTH = 6, HAIR = 7, EYE = 8;

uniform vec3 sky, haze, patches, shade, accent;
uniform vec3 sun; // toward the light
uniform vec2 hazeRange;
uniform float dissolveDistance; // how near the camera a body dissolves
uniform vec4 cutaway; // the middle and the radius of the circle above which nothing is drawn
uniform vec2 screen; // in pixels
uniform float time, wind;
uniform sampler2D shadows;
uniform vec4 ring; // the selection ring's middle and radius
uniform bool transparent; // whether the page shows through in place of the sky and the ground

// For a sun that is fixed in the world. `scenery.ts` and `shadow-map.ts` set these.
uniform bool sunny;
uniform vec3 sunlight, shadowTexel;
uniform mat4 shadowMatrix;
uniform sampler2DShadow shadowDepths;

// For a sun that moves. `lighting.ts` sets these.
const int MAX_LAMPS = 16;
uniform vec3 exposure;
uniform float disc, stars;
uniform int lampCount;
uniform vec4 lamps[MAX_LAMPS], lampRooms[MAX_LAMPS], lampStoreys[MAX_LAMPS];
uniform vec3 lampColours[MAX_LAMPS];

// What a colour is multiplied by at a point. Lamps cast no shadows, but one indoors lights only its own room.
vec3 lamplight(vec3 at) {
  vec3 glow = vec3(0.0);
  for (int lamp = 0; lamp < lampCount; lamp++) {
    float near = max(1.0 - distance(at, lamps[lamp].xyz) / lamps[lamp].w, 0.0);
    vec4 room = lampRooms[lamp], storey = lampStoreys[lamp];
    vec2 offset = at.xz - room.xy, inside = room.zw - abs(vec2(dot(offset, vec2(storey.y, -storey.x)), dot(offset, storey.xy)));
    bool reaches = room.z == 0.0 || (min(inside.x, inside.y) > -0.1 && at.y > storey.z - 0.1 && at.y < storey.w - 0.02);
    if (reaches) glow += lampColours[lamp] * near * near * (5.0 - 3.0 * near);
  }
  float amount = max(max(glow.r, glow.g), max(glow.b, 1e-4));
  // The sky's light is blue, so a lamp's has to be the warmer.
  vec3 lit = glow / amount * vec3(1.6, 1.6, 1.4);
  return mix(exposure, lit, min((1.0 - exp(-amount)) * (1.0 - exposure.g) * 1.5, 1.0));
}

// The haze along a line of sight. It glows toward a fixed sun.
vec3 hazeAlong(vec3 along) {
  float toward = max(dot(along, sun), 0.0);
  return mix(mix(haze, sky, 0.28), sunlight * exposure * vec3(1.0, 0.98, 0.92), 0.85 * disc * toward * toward);
}

vec3 fogged(vec3 colour, vec3 at) {
  float away = distance(at, cameraPosition);
  if (!sunny) return mix(colour, haze, smoothstep(hazeRange.x, hazeRange.y, away));
  return mix(colour, hazeAlong((at - cameraPosition) / away), 1.0 - exp(-max(away - hazeRange.x, 0.0) / hazeRange.y));
}

vec3 hazed(vec3 colour, vec3 at) {
  return fogged(colour * lamplight(at), at);
}

// Applies the lamps and the fog. Over a transparent background, the colour fades out instead.
vec4 finalColour(vec3 colour, vec3 at) {
  if (!transparent) return vec4(hazed(colour, at), 1.0);
  return vec4(colour, 1.0) * (fogged(vec3(1.0), at) - fogged(vec3(0.0), at)).g;
}

// 1 where a fixed sun reaches a surface, and 0 in a cast shadow.
float sunVisibility(vec3 at, vec3 normal) {
  if (shadowTexel.z == 0.0) return 1.0;
  // A normal-offset bias prevents shadow acne.
  vec3 seen = (shadowMatrix * vec4(at + (normal * 2.2 + sun * 2.5) * shadowTexel.z, 1.0)).xyz * 0.5 + 0.5;
  vec2 inside = min(seen.xy, 1.0 - seen.xy), a = vec2(1.1, 0.4) * shadowTexel.xy, b = vec2(-0.4, 1.1) * shadowTexel.xy;
  if (min(inside.x, inside.y) < 0.0 || seen.z > 1.0) return 1.0;
  return 0.25 * (textureLod(shadowDepths, vec3(seen.xy + a, seen.z), 0.0) + textureLod(shadowDepths, vec3(seen.xy - a, seen.z), 0.0)
    + textureLod(shadowDepths, vec3(seen.xy + b, seen.z), 0.0) + textureLod(shadowDepths, vec3(seen.xy - b, seen.z), 0.0));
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

// Takes a point to where its planar shadow is drawn, and gives how dark that is. The ground's height is
// `dot(ground, vec3(x, 1, z))`.
float flatten(inout vec3 at, vec3 ground) {
  float height = max(at.y - dot(ground, vec3(at.x, 1.0, at.z)), 0.0);
  at.xz -= sun.xz * height * 0.45;
  at.y = dot(ground, vec3(at.x, 1.0, at.z));
  // Moved toward the camera along its view ray, the shadow is hidden by a hill in front but not by the ground under it.
  at = mix(at, cameraPosition, 0.12);
  // What is near the ground casts the darkest shadow.
  return (0.5 + 0.5 * exp(-height * 4.5)) * exp(-height * 0.25);
}

// How much of the selection ring covers a point of the ground, where a pixel is so many metres wide.
float ringCover(vec3 at, float pixel) {
  float off = abs(distance(at.xz, ring.xz) - ring.w);
  return ring.w > 0.0 ? 0.9 * smoothstep(0.028 + pixel * 0.5, 0.028 - pixel * 0.5, off) : 0.0;
}

// A level's colour, with the planar shadows and the selection ring that lie on its floors.
vec3 underfoot(vec3 colour, vec2 fragment, vec3 at, vec3 normal) {
  float level = smoothstep(0.5, 0.75, normal.y), pixel = 2.0 * distance(at, cameraPosition) / screen.y;
  if (!sunny) colour = shaded(colour, 0.95 * level * textureLod(shadows, fragment / screen, 0.0).r);
  return mix(colour, accent, level * ringCover(at, pixel) * step(abs(at.y - ring.y), 0.5));
}

// The cutaway, and a dithered fade near the camera, with Jorge Jimenez's interleaved gradient noise.
bool dissolves(vec2 fragment, vec3 at) {
  if (at.y > cutaway.y && distance(at.xz, cutaway.xz) < cutaway.w) return true;
  float grain = fract(52.9829189 * fract(dot(fragment, vec2(0.06711056, 0.00583715))));
  return distance(at, cameraPosition) < dissolveDistance * (0.88 + 0.12 * grain);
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
