// Projects a terrain vertex, which is already in world space.

in vec4 paint;
out vec3 place, facing;
out vec4 tint;

void main() {
  place = position;
  facing = normal;
  tint = paint;
  gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
}
