// Draws one frame of a pixel-art sprite, with its glow.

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
  // The glow layer is emissive: it makes up for whatever the light lacks, so its pixels keep their colour at night.
  colour = vec4(mix(glow, own.rgb, light.rgb) * light.a, own.a * min(light.a, 1.0));
}
