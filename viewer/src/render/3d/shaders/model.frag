
// Goes before the fragment shader of an artist's material, and gives it the world's shadows and fog.

in vec3 place;
in float darkness; // of a planar shadow
uniform vec3 ambience; // the sky's mean light, in linear light

vec3 flatNormal;
float sunShare = 1.0;

void lookAround() {
#ifndef SHADOW
  flatNormal = normalize(cross(dFdx(place), dFdy(place)));
  if (sunny) sunShare = sunVisibility(place, flatNormal);
#endif
}

// The colour is in sRGB by now.
vec4 inWorld(vec4 colour) {
#ifdef SHADOW
  return vec4(darkness);
#else
#ifdef LEVEL
  colour.rgb = underfoot(colour.rgb, gl_FragCoord.xy, place, flatNormal);
#endif
  if (dissolves(gl_FragCoord.xy, place)) discard;
  return finalColour(colour.rgb, place) * vec4(1.0, 1.0, 1.0, colour.a);
#endif
}
