// The uniforms and helpers that are prepended to every 2D shader.
precision highp float;
precision highp int;

// The world's x and y at the centre of the viewport, and in z the world units per device pixel.
uniform vec3 view;
// The viewport's size in device pixels.
uniform vec2 screen;
// Device pixels per CSS pixel.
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
