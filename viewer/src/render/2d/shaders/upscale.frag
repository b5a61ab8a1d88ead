// Upscales pixel art with sharp edges, and draws brackets around the selected body.
uniform sampler2D source;
uniform vec4 corners;
uniform vec3 paper, accent;
// The selected body's left, top, right and bottom. All are 0 if nothing is selected.
uniform vec4 selected;

in vec2 clip;
out vec4 colour;

// In the canvas's pixels: the gap round the body, and the length of a bracket's arm.
const float GAP = 2.0, ARM = 4.0;

void main() {
  vec2 place = toWorld(clip), within = place - corners.xy, size = corners.zw - corners.xy;
  // Sharp bilinear filtering: only a screen pixel that straddles two texels blends them, so that all texels look the
  // same size at any zoom.
  vec2 seam = round(within);
  vec2 texel = (seam + clamp((within - seam) / view.z, -0.5, 0.5)) / size;
  vec4 shade = textureLod(source, vec2(texel.x, 1.0 - texel.y), 0.0);

  vec2 inset = floor(min(place - selected.xy, selected.zw - place) + GAP + 1.0);
  bool bracket = selected.z > selected.x && min(inset.x, inset.y) == 0.0 && max(inset.x, inset.y) < ARM;
  vec4 beyond = transparent ? vec4(0) : vec4(paper, 1);
  colour = within != clamp(within, vec2(0), size) ? beyond : bracket ? vec4(accent, 1) : shade;
}
