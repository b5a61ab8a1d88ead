// Shades the terrain: colour patches, slopes, paved areas, shadows and the selection ring.

in vec3 place, facing;
in vec4 tint;

#ifdef SUNNY
// Past the end of the ground, the land is parcelled into fields with hedges between.
vec3 fields(vec3 colour) {
  vec2 outside = max(groundBox.xy - place.xz, place.xz - groundBox.xy - groundBox.zw);
  float far = smoothstep(4.0, 30.0, max(outside.x, outside.y));
  if (far == 0.0) return colour;
  vec2 at = mat2(0.8, 0.6, -0.6, 0.8) * place.xz / vec2(58.0, 41.0) + 0.5 * noise(place.xz * 0.017);
  at.x += hash(floor(at.yy));
  float crop = hash(floor(at));
  vec3 field = crop > 0.78 ? mix(tint.rgb, vec3(0.9, 0.78, 0.42), 0.75) : mix(patches * 0.92, tint.rgb * 1.08, crop / 0.78);
  vec2 border = abs(fract(at) - 0.5);
  // The furthest hills are too far off to show fields.
  float wild = smoothstep(200.0, 330.0, max(outside.x, outside.y));
  field = mix(field, patches * 0.75, smoothstep(0.465, 0.49, max(border.x, border.y)));
  return mix(colour, mix(field, patches * sky * 1.1, wild), far);
}
#else
// Patches with a brushed edge.
vec3 patchwork(float pixel) {
  float brush = noise(place.xz * 2.6) - 0.5;
  float lush = tint.a + 0.035 * brush;
  float soft = 0.004 + 0.05 * pixel;
  float depth = 0.25 * smoothstep(0.3, 0.5, lush) + 0.4 * smoothstep(0.5 - soft, 0.5 + soft, lush)
    + 0.35 * smoothstep(0.64 - soft, 0.64 + soft, lush);
  return mix(tint.rgb, patches, depth);
}
#endif

void main() {
  float pixel = length(fwidth(place.xz));
  vec3 normal = normalize(facing);
#ifdef SUNNY
  vec3 colour = fields(grassColour(tint.rgb, tint.a, place.xz, sampleGroundMap(place.xz).b));
#else
  vec3 colour = patchwork(pixel);
#endif
#ifdef PAVINGS
  float edge = sampleGroundMap(place.xz).r;
  if (edge < 0.4) {
    vec4 paved = paving(place.xz, edge, 0.5 * pixel);
    colour = mix(colour, paved.rgb, paved.a);
  }
#endif

#ifdef SUNNY
  colour = daylit(colour, normal, sunRamp(dot(normal, sun)) * sunVisibility(place, normal));
#else
  vec3 toEye = normalize(cameraPosition - place);
  float slope = clamp(1.5 * (sun.y - dot(normal, sun)), -0.16, 0.7);
  // A hilltop darkens as it turns away from the camera, which separates it from the ground behind.
  float faced = dot(normal, toEye);
  slope += 0.55 * smoothstep(0.2, 0.0, faced) * smoothstep(0.0, 0.1, toEye.y - faced);
  colour = shaded(colour, slope + 0.95 * texture(shadows, gl_FragCoord.xy / screen).r);
#endif

  float ringed = ringCover(place, pixel);
  gl_FragColor = finalColour(mix(colour, accent, ringed), place);
  if (transparent) {
    float shadow = sunny ? 1.0 - sunVisibility(place, normal) : texture(shadows, gl_FragCoord.xy / screen).r;
    gl_FragColor = mix(0.28 * shadow * finalColour(0.25 * shade, place), vec4(accent, 1.0), ringed);
  }
}
