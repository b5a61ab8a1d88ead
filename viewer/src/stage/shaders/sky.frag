// The haze at and below the horizon, and the sky above it.

in vec2 spot;
uniform vec2 spread; // the tangents of half the field of view

void main() {
  vec3 along = normalize(vec3((spot * 2.0 - 1.0) * spread, -1.0) * mat3(viewMatrix));
  gl_FragColor = vec4(mix(haze, sky, smoothstep(0.02, 0.4, along.y)), 1.0);
}
