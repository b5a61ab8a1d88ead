// Covers the screen, behind everything else.

out vec2 texCoord;

void main() {
  texCoord = uv;
  gl_Position = vec4(position.xy, 1.0, 1.0);
}
