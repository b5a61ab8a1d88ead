// Begins every flat shader.
precision highp float;
precision highp int;

// The x and y in the middle of the picture, and the length that one pixel covers.
uniform vec3 view;
// In the device's pixels.
uniform vec2 screen;
// The device's pixels for each of the page's.
uniform float pixelRatio;
// Whether the page shows through in place of the canvas.
uniform bool transparent;

// The world's y runs down the screen.
vec4 toClip(vec2 place) {
  return vec4((place - view.xy) / view.z / screen * vec2(2, -2), 0, 1);
}

vec2 toWorld(vec2 clip) {
  return view.xy + clip * screen * view.z * vec2(0.5, -0.5);
}

float maxComponent(vec3 parts) {
  return max(parts.r, max(parts.g, parts.b));
}
