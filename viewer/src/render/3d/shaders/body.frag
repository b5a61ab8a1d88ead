// Toon shading for creatures and things, and the flat colours of an OUTLINE and a SHADOW.

in vec3 place, facing;
in vec4 tint;
flat in int kind;

// 1 where `value` is over `level`, with an edge a pixel wide.
float over(float level, float value, float pixel) {
  return smoothstep(level - pixel, level + pixel, value);
}

// Water that is not level runs down in streaks.
vec3 fall(vec3 normal) {
  float streak = noise(vec2(place.x * 23.0 + place.z * 31.0, place.y * 7.0 + time * 7.0));
  return mix(tint.rgb, vec3(1.0, 1.0, 0.97), 0.25 + 0.7 * smoothstep(0.4, 0.75, streak + 0.15 * dot(normal, sun)));
}

vec3 water(float pixel) {
  if (facing.y < 0.98) return fall(normalize(facing));
  float drift = noise(place.xz * 1.1 + time * vec2(0.16, 0.1));
  float shore = tint.a + 0.09 * (drift - 0.5);
  float foam = over(0.915 + 0.014 * sin(time * 1.4), shore, pixel);
  // Broken rings run in to the bank, and glints come and go further out.
  float ring = sin(shore * 26.0 - time * 1.1) * smoothstep(0.35, 0.8, shore) * (0.55 + 0.6 * drift);
  float glint = noise(place.xz * 2.3 - time * vec2(0.2, -0.27)) + drift;
  float net = 1.0 - over(0.035, abs(glint - 1.0), pixel * 1.5);
  float light = max(0.75 * foam, max(0.4 * over(0.8, ring, pixel * 12.0), 0.17 * net * (1.0 - tint.a)));
  vec3 colour = mix(tint.rgb, vec3(1.0, 1.0, 0.97), light);
  float shadow = sunny ? 1.0 - sunVisibility(place, facing) : texture(shadows, gl_FragCoord.xy / screen).r;
  return shaded(colour, 0.7 * shadow);
}

vec3 solid() {
  vec3 normal = normalize(facing), toEye = normalize(cameraPosition - place);
  float lit = dot(normal, sun);
  float dark = 0.62 * smoothstep(0.2, 0.06, lit) + 0.3 * smoothstep(0.75, -0.7, lit);
  float light = sunVisibility(place, normal);
  vec3 colour = sunny ? daylit(tint.rgb, normal, light * sunRamp(lit)) : shaded(tint.rgb, dark);
  // Bounce light from the ground warms an underside, and a pale rim light makes it look like felt.
  float edge = smoothstep(0.5, 0.05, dot(normal, toEye));
  float glow = 0.1 * smoothstep(0.78, 0.9, lit) + 0.22 * smoothstep(-0.3, -1.0, normal.y);
  if (kind != PLAIN) colour = mix(colour, sqrt(tint.rgb) * haze, glow * 1.5 + 0.3 * edge);
  if (kind == GLOSSY) {
    float shine = dot(normal, normalize(sun + toEye));
    float glint = 0.85 * smoothstep(0.968, 0.978, shine) + 0.16 * smoothstep(0.86, 0.88, shine);
    colour = mix(colour, vec3(1.0), glint * (0.6 + 0.4 * light));
  }
  return colour;
}

void main() {
#ifndef SHADOW
  if (dissolves(gl_FragCoord.xy, place)) discard;
#endif
#if defined(SHADOW)
  gl_FragColor = vec4(tint.a);
#elif defined(OUTLINE)
  gl_FragColor = finalColour(tint.rgb * (tint.rgb * 0.3 + 0.38) * (shade * 0.6 + 0.48), place);
#else
  float pixel = length(fwidth(place)) * 0.35;
  vec3 colour = tint.rgb;
  if (kind == WATER) colour = water(pixel);
  else if (kind >= SKIN) colour = person(colour, kind, place, normalize(facing));
  else if (kind != FLAT) colour = solid();
#ifdef LEVEL
  colour = underfoot(colour, gl_FragCoord.xy, place, facing);
#endif
  // What has its own colour in any light shines at night.
  gl_FragColor = finalColour(kind == FLAT ? colour / lamplight(place) : colour, place);
#endif
}
