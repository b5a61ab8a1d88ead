// Places one vertex of a blade of grass on the terrain, and lights it.

in vec4 blade; // its x and z in the tile, its rank among the tile's blades, and a random number
uniform sampler2D heightmap; // height, and lushness
uniform vec4 grass; // the blades' height, how far away all of them show, and the ground's least y
uniform vec3 bare;
centroid out vec3 colour;

void main() {
  vec2 at = modelMatrix[3].xz + blade.xy, share = (at - groundBox.xy) / groundBox.zw;
  vec2 size = vec2(textureSize(heightmap, 0));
  vec2 ground = textureLod(heightmap, (share * (size - 1.0) + 0.5) / size, 0.0).rg;
  vec3 root = vec3(at.x, ground.r + grass.z, at.y);
  vec4 plot = sampleGroundMap(at);

  // Further off there are fewer blades, and each is wider.
  float away = max(distance(root, cameraPosition) / grass.y, 1.0);
  float grown = smoothstep(1.0, 0.7, blade.z * away * away) * smoothstep(-0.02, 0.3, plot.r + 0.2 * blade.w);
  grown *= step(0.0, plot.b) * step(0.0, min(min(share.x, share.y), 1.0 - max(share.x, share.y)));
  if (grown < 0.02) {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    return;
  }
  float clump = noise(at * 1.7), rough = smoothstep(0.45, 0.0, plot.b);
  float height = grass.x * grown * (0.55 + 0.5 * blade.w + 0.9 * clump * clump + 1.3 * rough * blade.w);
  float turn = blade.w * 97.0, tip = position.y, blown = gust(at);
  vec2 lean = 0.45 * vec2(sin(turn), cos(turn)) + vec2(0.75, 0.4) * blown;
  lean += 0.2 * wind * (0.4 + blown) * sin(time * 2.7 + dot(at, vec2(-2.1, -1.3)) + 3.0 * blade.w);
  vec2 across = normalize(vec2(viewMatrix[0].x, viewMatrix[2].x)) * 0.011 * min(away, 4.0) * sqrt(grown);
  vec3 place = root + vec3(lean.x, 1.0, lean.y) * height * tip + vec3(across.x, 0.0, across.y) * position.x;

  vec3 up = vec3(0.0, 1.0, 0.0), green = grassColour(bare, ground.g, at, plot.b);
  green *= mix(vec3(0.93, 0.95, 0.95), vec3(1.0) + vec3(0.2, 0.15, 0.08) * fract(blade.w * 7.0), tip);
  colour = hazed(daylit(green, up, sunRamp(sun.y) * sunVisibility(root + 0.3 * height * up, up)), place);
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
}
