// A full-screen quad.
in vec3 position;
out vec2 clip;

void main() {
  clip = position.xy;
  gl_Position = vec4(clip, 0, 1);
}
