// Roads, pavements, grass and water.

#include "city.glsl"

out vec2 tile;
flat out float layer;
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
    layer = float(material);
    tile = material == WATER ? position.xy / (4.0 * TILE_M) + anchor.w / 150.0 : uv_m / TILE_M;
#ifdef QUICK
    lit_tint = vertex_tint() * (is_indoors ? TUNNEL_LIGHT : daylight(normal, 1.0));
    if (material == WATER)
        lit_tint = mix(lit_tint, mix(horizon_tone.rgb, zenith_tone.rgb, 0.4) / TINT_PLAIN, 0.5);
    haze = haze_at(at);
#else
    float wetness = is_indoors ? 0.0 : material <= SETTS ? sun_light.w : 0.15 * sun_light.w;
    place = at;
    facing = normal;
    tint = vertex_tint() * (1.0 - 0.25 * wetness);
    gloss = is_indoors ? -1.0 : material == WATER ? 1.0 : 0.62 * wetness;
#endif
    gl_Position = project(at);
}
