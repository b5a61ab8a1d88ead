// Draws the sky: a gradient up from the haze at the horizon and, with a fixed sun, its glow and clouds.

in vec2 texCoord;
uniform vec2 tanHalfFov; // the tangents of half the field of view
uniform vec2 lensShift; // from the camera's axis to the middle of the canvas, in clip space
uniform float clouds; // how much of the sky they cover

// Billow noise, from about 0 to 1.
float cloudNoise(vec2 at) {
  const mat2 FINER = mat2(1.7, 1.3, -1.3, 1.7);
  vec2 fine = FINER * at, finer = FINER * fine, finest = FINER * finer;
  return 0.6 * noise(at) + 0.25 * noise(fine) + 0.11 * abs(2.0 * noise(finer) - 1.0) + 0.06 * abs(2.0 * noise(finest) - 1.0);
}

vec3 cloudy(vec3 colour, vec3 along) {
  // Rings of noise round the viewer, so that clouds stand up from the horizon and leave no seam.
  vec2 outward = normalize(along.xz + 1e-5);
  vec2 at = outward * (4.2 + 10.0 * along.y) + vec2(time * 0.006, 31.0);
  float level = 0.74 - 0.42 * clouds + 0.4 * smoothstep(0.3, 0.95, along.y) + 0.1 * smoothstep(0.12, 0.0, along.y);
  float depth = cloudNoise(at) - level;
  if (depth < 0.0) return colour;
  // What has more cloud over it is in shade.
  vec2 over = at + 0.3 * outward + 0.1 * sun.xz;
  float lit = smoothstep(-0.2, 0.1, noise(at) - noise(over) + 0.5 * (depth + level - 0.6 * noise(at) - 0.2));
  vec3 cloud = mix(mix(shade, vec3(1.0), 0.6), mix(sunlight, vec3(1.0), 0.62), lit);
  return mix(colour, cloud * exposure * exposure.g, smoothstep(0.0, 0.035 + 0.09 * (1.0 - lit), depth) * smoothstep(0.0, 0.14, along.y));
}

float starlight(vec3 along) {
  vec2 at = 90.0 * along.xz / (1.0 + along.y), cell = floor(at);
  float off = distance(at - cell, 0.2 + 0.6 * vec2(hash(cell + 7.0), hash(cell + 13.0)));
  return smoothstep(0.13, 0.02, off) * smoothstep(0.82, 1.0, hash(cell)) * smoothstep(0.03, 0.25, along.y);
}

void main() {
  vec3 along = normalize(vec3((texCoord * 2.0 - 1.0 + lensShift) * tanHalfFov, -1.0) * mat3(viewMatrix));
  vec3 colour = mix(haze, sky, smoothstep(0.02, 0.4, along.y));
  if (sunny) {
    colour = mix(hazeAlong(along), sky, 1.0 - exp(-5.5 * max(along.y - 0.02, 0.0)));
    if (stars > 0.0) colour += stars * starlight(along);
    if (clouds > 0.0 && along.y > 0.0) colour = cloudy(colour, along);
    float toward = dot(along, sun);
    colour = mix(colour, mix(sunlight, vec3(1.0), 0.4), 0.75 * disc * exposure.r * exp(9.0 * (toward - 1.0)));
    colour = mix(colour, vec3(1.0, 1.0, 0.96), disc * smoothstep(0.9975 + 0.0017 * stars, 0.9994, toward));
  }
  gl_FragColor = transparent ? vec4(0.0) : vec4(colour, 1.0);
}
