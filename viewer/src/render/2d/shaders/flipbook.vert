// Positions a pixel-art sprite: upright, on whole pixels, and mirrored to face left.

// The pixel whose corner is the body's position.
uniform vec2 anchor;
// The sprite's columns and rows, and the offset from a frame's layer to its glow layer, or 0 if it has no glow.
uniform vec3 size;
// Whether to hold it at its first frame.
uniform bool still;

out vec2 texel;
flat out ivec2 layers;
flat out vec4 light;

// The least width, as a fraction of the full one, halfway through turning round.
const float NARROWEST = 0.3;

void main() {
  float side = float(int(style.y << 24) >> 24) / 127.0;
  side = side < 0.0 ? min(side, -NARROWEST) : max(side, NARROWEST);
  // A byte holds a scale only to a 64th, which would not keep a large sprite on whole pixels.
  float scale = round(amounts().y * 32.0) / 32.0;
  int frame = still ? 0 : int((style.y >> 8) & 255u);
  texel = (position.xy * 0.5 + 0.5) * size.xy;
  layers = ivec2(frame, frame + int(size.z));
  light = vec4(tint(), amounts().x);
  gl_Position = toClip(floor(positionAt(alphas.x) + 0.5) + (texel - anchor) * vec2(side, 1) * scale);
}
