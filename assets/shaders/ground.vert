// Roads, pavements, grass and water.

#include "city.glsl"
#include "paving.glsl"

out vec2 at_m;
#ifdef FINE
flat out float layer;
#else
flat out vec4 paving;
flat out float joint;
#endif
#ifdef QUICK
out vec3 lit_tint;
out vec4 haze;
#else
out vec3 place, facing;
flat out vec3 tint;
flat out float gloss; // how much of the sky it mirrors at a grazing angle; negative in a tunnel
#endif

void main()
{
    int material = int(normal_and_material.w);
    bool is_indoors = vertex_is_flagged();
    vec3 at = vertex_place(), normal = normal_and_material.xyz / 127.0;
    at_m = material == WATER ? position.xy / 4.0 + anchor.w * (TILE_M / 150.0) : uv_m;
    vec3 colour = vertex_tint();
#ifdef FINE
    layer = float(material);
#else
    colour += material == GRASS ? vec3(0.015, -0.005, -0.01) : vec3(0.0); // as its pattern does
    paving = paving_of(material);
    joint = joint_of(material);
#endif
#ifdef QUICK
    lit_tint = colour * (is_indoors ? TUNNEL_LIGHT : daylight(normal, 1.0));
    if (material == WATER)
        lit_tint = mix(lit_tint, mix(horizon_tone.rgb, zenith_tone.rgb, 0.4) / TINT_PLAIN, 0.5);
    haze = haze_at(at);
#else
    float wetness = is_indoors ? 0.0 : material <= SETTS ? sun_light.w : 0.15 * sun_light.w;
    place = at;
    facing = normal;
    tint = colour * (1.0 - 0.25 * wetness);
    gloss = is_indoors ? -1.0 : material == WATER ? 1.0 : 0.62 * wetness;
#endif
    gl_Position = project(at);
}
