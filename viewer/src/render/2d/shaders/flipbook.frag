uniform highp sampler2DArray picture;
uniform vec3 size;

in vec2 texel;
flat in ivec2 layers;
flat in vec4 light;
out vec4 colour;

void main() {
  ivec2 at = ivec2(min(texel, size.xy - 0.5));
  vec4 own = texelFetch(picture, ivec3(at, layers.x), 0);
  vec3 glow = size.z > 0.0 ? texelFetch(picture, ivec3(at, layers.y), 0).rgb : vec3(0);
  // What the light lacks, a glow makes up. So a pixel that glows keeps its colour all night.
  colour = vec4(mix(glow, own.rgb, light.rgb) * light.a, own.a * min(light.a, 1.0));
}
