// Draws a footprint as two ellipses: a sole and a heel.

in vec2 texCoord;
in float depth;

void main() {
  float sole = length((texCoord - vec2(0.0, -0.33)) / vec2(0.92, 0.64));
  float heel = length((texCoord - vec2(0.0, 0.66)) / vec2(0.72, 0.32));
  gl_FragColor = vec4(shade * 0.22, depth * smoothstep(1.0, 0.75, min(sole, heel)));
}
