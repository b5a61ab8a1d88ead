// The ground map, wind and grass colour that the terrain and grass shaders share.

// For each point of the ground: the signed distance to the nearest paved area, that area's index, and the distance to
// anything solid. Core's `GroundMap` says how each is stored.
uniform sampler2D groundMap;
uniform vec4 groundBox; // its least x and z, and its width and depth

vec4 sampleGroundMap(vec2 at) {
  vec4 stored = textureLod(groundMap, (at - groundBox.xy) / groundBox.zw, 0.0);
  return vec4(stored.r * 2.0 - 1.0, 0.0, stored.b * 2.25 - 0.25, 0.0);
}

// From 0 to 1: how hard the wind blows there just now.
float gust(vec2 at) {
  return smoothstep(0.35, 0.85, noise(at * vec2(0.16, 0.24) - time * vec2(0.3, 0.16))) * min(wind, 1.0);
}

// The colour of grass under a fixed sun. It darkens near anything solid, as ambient occlusion.
vec3 grassColour(vec3 bare, float lush, vec2 at, float clearance) {
  float wash = noise(at * 0.9);
  vec3 colour = mix(bare, patches, smoothstep(0.25, 0.75, lush + 0.3 * (wash - 0.5)));
  colour += vec3(0.06, 0.055, 0.03) * gust(at);
  return colour * mix(vec3(0.74, 0.8, 0.8), vec3(1.0), smoothstep(-0.1, 0.8, clearance));
}
