// The ground: patches with a brushed edge, slopes, shadows and the selection ring.

in vec3 place, facing;
in vec4 tint;
uniform vec3 ring; // its x, z and radius

void main() {
  float pixel = length(fwidth(place.xz));
  float brush = noise(place.xz * 2.6) - 0.5;
  float lush = tint.a + 0.035 * brush;
  float soft = 0.004 + 0.05 * pixel;
  float depth = 0.25 * smoothstep(0.3, 0.5, lush) + 0.4 * smoothstep(0.5 - soft, 0.5 + soft, lush)
    + 0.35 * smoothstep(0.64 - soft, 0.64 + soft, lush);
  vec3 colour = mix(tint.rgb, patches, depth);

  float slope = clamp(sun.y - dot(normalize(facing), sun), -0.1, 1.0);
  colour = shaded(colour, slope + 0.95 * texture(shadows, gl_FragCoord.xy / screen).r);

  if (ring.z > 0.0) {
    float off = abs(distance(place.xz, ring.xy) - ring.z);
    colour = mix(colour, accent, 0.9 * smoothstep(0.028 + pixel * 0.5, 0.028 - pixel * 0.5, off));
  }
  gl_FragColor = vec4(hazed(colour, place), 1.0);
}
