// A full-screen quad at the far plane.

out vec2 texCoord;

void main() {
  texCoord = uv;
  gl_Position = vec4(position.xy, 1.0, 1.0);
}
