// One direction of a binomial blur.

in vec2 spot;
uniform sampler2D source;
uniform vec2 stride;

void main() {
  float near = texture(source, spot + stride).r + texture(source, spot - stride).r;
  float far = texture(source, spot + 2.0 * stride).r + texture(source, spot - 2.0 * stride).r;
  gl_FragColor = vec4((6.0 * texture(source, spot).r + 4.0 * near + far) / 16.0);
}
