// Draws a smooth sprite, with its tint and brightness.

uniform sampler2D picture;

in vec2 texel;
in vec4 light;
out vec4 colour;

void main() {
  vec4 own = texture(picture, texel);
  // Strong light saturates toward white.
  float glare = max(maxComponent(own.rgb) - own.a, 0.0) * light.a;
  colour = vec4(own.rgb * light.rgb * light.a + 0.3 * glare * glare * glare, own.a);
}
