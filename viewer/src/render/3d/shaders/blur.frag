// One direction of a binomial blur.

in vec2 texCoord;
uniform sampler2D source;
uniform vec2 stride;

void main() {
  float near = texture(source, texCoord + stride).r + texture(source, texCoord - stride).r;
  float far = texture(source, texCoord + 2.0 * stride).r + texture(source, texCoord - 2.0 * stride).r;
  gl_FragColor = vec4((6.0 * texture(source, texCoord).r + 4.0 * near + far) / 16.0);
}
