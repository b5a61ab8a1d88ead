// Widens a line to face the camera, and lifts it clear of the grass.

in vec4 other; // the line's other end, and which side of it this corner is on
uniform float width;

void main() {
  vec3 toEye = cameraPosition - position;
  vec3 aside = normalize(cross(other.xyz - position, toEye)) * other.w * width * length(toEye) / projectionMatrix[1][1];
  gl_Position = projectionMatrix * viewMatrix * vec4(position + aside + toEye * 0.12, 1.0);
}
