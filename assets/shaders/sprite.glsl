// The record of models/sprites.h.

layout(location = 0) in vec4 sprite_centre;
layout(location = 1) in vec4 sprite_across;
layout(location = 2) in vec4 sprite_up;
layout(location = 3) in vec4 sprite_colour;
layout(location = 4) in vec4 sprite_detail;

// From -1 to 1.
vec2 sprite_corner()
{
    return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
}

vec3 sprite_place()
{
    return sprite_centre.xyz + sprite_across.xyz * sprite_corner().x + sprite_up.xyz * sprite_corner().y;
}
