// A sticker, whose colours are already multiplied by its cover. It thins away into the haze.

in vec2 texCoord;
in vec3 place;
uniform sampler2D picture;

void main() {
  float haziness = smoothstep(hazeRange.x, hazeRange.y, distance(place, cameraPosition));
  gl_FragColor = texture(picture, texCoord) * smoothstep(0.7, 0.1, haziness);
}
