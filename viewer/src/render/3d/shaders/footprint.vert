// Places a footprint, and fades it with age.

in vec2 mark; // when it was made, and how dark
uniform float now;
out vec2 texCoord;
out float depth;

void main() {
  float age = (now - mark.x) / LIFE;
  texCoord = uv * 2.0 - 1.0;
  depth = mark.y * step(0.0, age) * smoothstep(1.0, 0.2, age);
  gl_Position = projectionMatrix * viewMatrix * instanceMatrix * vec4(position, 1.0);
}
