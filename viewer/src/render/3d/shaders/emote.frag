// Draws an emote's icon, which has premultiplied alpha, and fades it with the fog.

in vec2 texCoord;
in vec3 place;
uniform sampler2D picture;

void main() {
  float haziness = smoothstep(hazeRange.x, hazeRange.y, distance(place, cameraPosition));
  gl_FragColor = texture(picture, texCoord) * smoothstep(0.7, 0.1, haziness);
}
