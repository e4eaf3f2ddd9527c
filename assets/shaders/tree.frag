#include "view.glsl"
#include "cutout.glsl"

uniform sampler2D foliage; // unit 0

in vec2 uv;
centroid in vec3 light;
flat in vec4 haze;
flat in float fade;

out vec4 colour;

void main()
{
    vec4 leaves = texture(foliage, uv);
    float cover = cutout_cover(leaves.a, 0.4);
    fade_apply(fade);
    colour = vec4(haze_apply(leaves.rgb / leaves.a * light, haze), cover);
}
