// Outputs the colour that `grass.vert` computed.

// Centroid sampling keeps a blade that is thinner than a pixel from sparkling.
centroid in vec3 colour;

void main() {
  gl_FragColor = vec4(colour, 1.0);
}
