// What the shaders of the city's meshes share.

#include "view.glsl"
#include "patterns.glsl"

uniform vec3 sector; // xy: its origin from the anchor; z: its share of a fade
uniform sampler2DArray patterns; // unit 6
uniform sampler2DArray details;  // unit 7

// At low quality on a clear day, light and haze are found at the vertices, and a pixel costs little more than its one
// look-up. Thick air and lamps change too quickly across a large triangle for that.
#if !defined(FINE) && !defined(LAMPS) && !defined(WET)
#define QUICK
#endif

#ifdef FRAGMENT
// For haze from the vertices of what lies flat: a large triangle under the eye would bring its far corners' haze near.
vec3 haze_apply_near(vec3 colour, vec4 haze)
{
    const float CLEAR_M = 120.0;
    return mix(colour, haze.rgb, haze.a / max(CLEAR_M * gl_FragCoord.w, 1.0));
}
#endif

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv_m;
layout(location = 2) in vec4 normal_and_material; // as bytes
layout(location = 3) in vec4 tint_and_variant;

vec3 vertex_place()
{
    return position + vec3(sector.xy, -anchor.z);
}

vec3 vertex_tint()
{
    return tint_and_variant.rgb * (1.0 / 255.0 / TINT_PLAIN);
}

// The top bit of the variant: a façade has a door, or a level surface is in a tunnel.
bool vertex_is_flagged()
{
    return tint_and_variant.a >= 128.0;
}
#endif
