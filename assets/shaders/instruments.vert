// Pieces of the instrument panel. detail is the middle and the half size of each in the picture.
#include "view.glsl"
#include "sprite.glsl"

uniform bool is_flat; // places are already in clip space

out vec2 uv;
flat out vec4 tone;

void main()
{
    gl_Position = is_flat ? vec4(sprite_place(), 1.0) : project(sprite_place());
    uv = sprite_detail.xy + sprite_detail.zw * sprite_corner();
    tone = sprite_colour;
}
