// Shades skin, cloth, hair and eyes, softly and warmly, like painted wood.

// A catch-light from the camera's upper left, so that eyes never look dull.
float catchLight(vec3 normal, vec3 toEye) {
  vec3 right = normalize(cross(vec3(0.0, 1.0, 0.001), toEye));
  float off = distance(normal, normalize(toEye - 0.17 * right + 0.15 * cross(toEye, right)));
  float blur = fwidth(off), radius = 0.095;
  // Once it is smaller than a pixel it fades, where it would otherwise flicker.
  return smoothstep(radius + blur, radius - blur, off) * min(1.0, radius / max(blur, 1e-4));
}

vec3 person(vec3 paint, int kind, vec3 at, vec3 normal) {
  vec3 toEye = normalize(cameraPosition - at);
  float lit = dot(normal, sun), toward = dot(normal, toEye);
  // The shadow map is too coarse for facial features, so it is sampled well clear of the surface.
  float open = sunVisibility(at + sun * 0.06, normal);
  float light = open * smoothstep(kind == SKIN ? -0.25 : -0.12, 0.75, lit);
  // A soft light from above the viewer gives form to a face in the shade.
  float fill = dot(normal, normalize(toEye + vec3(0.0, 0.7, 0.0)));
  if (kind == EYE) light = 0.5 + 0.3 * open * smoothstep(-0.3, 0.5, dot(toEye, sun));

  vec3 colour = sunny ? daylit(paint, normal, light) : shaded(paint, 1.0 - light);
  // Light that has passed through skin comes out red, so skin is never grey in the shade.
  if (kind == SKIN || kind == EYE) colour = mix(colour, paint * vec3(0.88, 0.76, 0.68), 0.72 * (1.0 - light));
  // A blue sky would turn grey hair lilac.
  if (kind == HAIR) colour = mix(colour, paint * vec3(0.78, 0.75, 0.74), 0.6 * (1.0 - light));
  if (kind == SKIN) colour += paint * vec3(0.07, 0.0, -0.02) * light * (1.0 - light);
  // Pale paint would burn out in the sun, and lose its form.
  if (sunny) colour *= 1.0 - 0.1 * light * smoothstep(0.6, 1.0, paint.r);
  colour *= 1.0 + (0.24 - 0.14 * light) * (fill - 0.7);

  float shine = max(dot(normal, normalize(sun + toEye)), 0.0), edge = smoothstep(0.45, 0.0, toward);
  float gloss = open * pow(shine, 18.0) + 0.5 * pow(max(fill, 0.0), 12.0);
  if (kind == SKIN) colour += (1.0 - paint) * vec3(0.2, 0.17, 0.15) * gloss;
  if (kind == HAIR) colour += (0.11 + 0.16 * paint) * (1.0 - 0.8 * paint) * gloss;
  // A rim light from the sky separates a figure from its background, in place of an outline.
  if (kind != EYE) colour = mix(colour, sqrt(paint) * haze, edge * (0.12 + 0.16 * max(normal.y, 0.0)));
  return mix(colour, vec3(1.0), kind == EYE ? catchLight(normal, toEye) : 0.0);
}
