// Morphs, skins and sways a vertex of a figure or of scenery, for the surface, OUTLINE or SHADOW pass.

in float finish;
in vec4 paint;
#ifdef BONES
in vec4 joints, weights;
uniform vec4 bones[BONES * 3];
#endif
uniform float altitude;
uniform vec2 slope; // of the ground, along x and z

out vec3 place, facing;
out vec4 tint;
flat out int kind;

#ifdef BONES
mat4x3 bone(float joint) {
  int first = int(joint) * 3;
  vec4 a = bones[first], b = bones[first + 1], c = bones[first + 2];
  return mat4x3(a.xyz, vec3(a.w, b.xy), vec3(b.zw, c.x), c.yzw);
}
#endif

void main() {
  mat4 model = modelMatrix;
#ifdef USE_INSTANCING
  model *= instanceMatrix;
#endif
  vec3 foot = model[3].xyz - vec3(0.0, altitude, 0.0);
  float size = length(model[1].xyz);
#ifdef BONES
  model *= mat4(bone(joints.x) * weights.x + bone(joints.y) * weights.y
    + bone(joints.z) * weights.z + bone(joints.w) * weights.w);
#endif
  vec3 at = position, outward = normal;
  morph(at, outward);
  place = (model * vec4(at, 1.0)).xyz;
  facing = normalize(mat3(model) * outward);
  tint = paint;
  kind = int(finish);

  if (kind != WATER) {
    // Gusts cross the ground as broad waves, with a flutter on top.
    float gust = sin(time * 1.3 - dot(place.xz, vec2(0.45, 0.25)));
    float flutter = sin(time * 2.9 + dot(place.xz, vec2(2.3, -3.1)));
    place.xz += vec2(gust + 0.4 * flutter, 0.5 * gust - 0.3 * flutter) * 0.055 * wind * size * paint.a;
  }

  bool drawn = true;
#ifdef OUTLINE
  drawn = kind == MATTE || kind == GLOSSY;
  vec3 away = place - cameraPosition;
  float pixel = 2.0 * length(away) / (projectionMatrix[1][1] * screen.y);
  // An inverted hull, pushed away from the camera so that it outlines the silhouette and not every crease.
  place += facing * clamp(0.0065, 0.5 * pixel, 0.004 * screen.y * pixel) + normalize(away) * 0.012;
#endif
#ifdef SHADOW
  drawn = kind != WATER;
  if (!sunny) {
    vec3 ground = vec3(slope.x, foot.y - dot(slope, foot.xz), slope.y);
    // What lies flat on the ground casts no shadow.
    float strength = kind == PLAIN ? 0.75 * smoothstep(0.05, 0.09, place.y - dot(ground, vec3(place.x, 1.0, place.z))) : 1.0;
    place.xz += facing.xz * (kind == PLAIN ? 0.0 : 0.035);
    tint.a = strength * flatten(place, ground);
  }
#endif
  gl_Position = drawn ? projectionMatrix * viewMatrix * vec4(place, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
