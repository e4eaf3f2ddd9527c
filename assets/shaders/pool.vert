// One pool of light, added to the lamp map as seen from above.

#include "view.glsl"

layout(location = 0) in vec4 source; // from the anchor; w: its reach
layout(location = 1) in vec2 beam;
layout(location = 2) in vec3 colour;
out vec2 spread; // from -1 to 1 about a lamp; from 0 to 1 along a beam
out vec2 on_map;
flat out vec4 power; // a: the green, times the source's height
flat out float is_beam;

void main()
{
    is_beam = float(beam != vec2(0.0));
    spread = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec2 offset = spread;
    if (is_beam > 0.0) {
        spread = vec2(0.5 + 0.5 * spread.x, 0.3 * spread.y);
        offset = beam * spread.x + vec2(-beam.y, beam.x) * spread.y;
    }
    power.rgb = colour * colour;
    power.a = power.g * source.z;
    on_map = (source.xy + offset * source.w - lamp_map_area.xy) * lamp_map_area.z * 2.0 - 1.0;
    gl_Position = vec4(on_map, 0.0, 1.0);
}
