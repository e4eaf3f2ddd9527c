// A scene's line, one an instance, as a ribbon of constant width on the screen.

#include "view.glsl"

layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 colour;
out float across; // from -1 to 1, times the depth
flat out vec4 ink;

const float HALF_WIDTH_PX = 1.5, PULL = 0.99;

void main()
{
    vec3 ray = ((gl_VertexID >> 1) == 0 ? from : to) - eye.xyz;
    across = (float(gl_VertexID & 1) * 2.0 - 1.0) * project(eye.xyz + ray).w;
    ink = colour;
    vec3 aside = normalize(cross(to - from, ray)) * (across * HALF_WIDTH_PX / eye.w);
    gl_Position = project(eye.xyz + (ray + aside) * PULL);
}
