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

  vec3 normal = normalize(facing), toEye = normalize(cameraPosition - place);
  float slope = clamp(1.5 * (sun.y - dot(normal, sun)), -0.16, 0.7);
  // The brow of a hill darkens as it turns away, which parts it from the ground behind.
  float faced = dot(normal, toEye);
  slope += 0.55 * smoothstep(0.2, 0.0, faced) * smoothstep(0.0, 0.1, toEye.y - faced);
  colour = shaded(colour, slope + 0.95 * texture(shadows, gl_FragCoord.xy / screen).r);

  if (ring.z > 0.0) {
    float off = abs(distance(place.xz, ring.xy) - ring.z);
    colour = mix(colour, accent, 0.9 * smoothstep(0.028 + pixel * 0.5, 0.028 - pixel * 0.5, off));
  }
  gl_FragColor = vec4(hazed(colour, place), 1.0);
}
