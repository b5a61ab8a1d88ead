// Positions a smooth sprite, rotated to its heading.

// Half the sprite's width and height.
uniform vec2 halfSize;

out vec2 texel;
out vec4 light;

// In CSS pixels. A sprite that would be smaller is drawn this wide and fainter, so that it does not flicker.
const float NARROWEST = 5.0;

void main() {
  vec2 size = halfSize * amounts().y;
  float growth = max(1.0, 0.5 * NARROWEST * pixelRatio * view.z / max(size.x, 1e-6));
  vec2 corner = position.xy * size * growth, ahead = heading();
  texel = position.xy * 0.5 + 0.5;
  light = vec4(tint(), amounts().x * pow(growth, -0.2));
  gl_Position = toClip(positionAt(alphas.x) + ahead * corner.x + vec2(-ahead.y, ahead.x) * corner.y);
}
