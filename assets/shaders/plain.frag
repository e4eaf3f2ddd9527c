#include "view.glsl"

centroid in vec3 shade;
flat in float fade;

out vec4 colour;

void main()
{
    fade_apply(fade);
    colour = vec4(shade, 1.0);
}
