// A billboard: turns a quad to face the camera.

out vec2 texCoord;
out vec3 place;

void main() {
  texCoord = uv;
  place = modelMatrix[3].xyz;
  vec4 seen = viewMatrix * vec4(place, 1.0) + vec4(mat3(modelMatrix) * position, 0.0);
  // Moved toward the camera along its view ray, so that ears do not cut through it.
  gl_Position = projectionMatrix * vec4(seen.xyz * 0.92, 1.0);
}
