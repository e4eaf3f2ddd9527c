// Roads, pavements, grass and water.

#include "city.glsl"

out vec3 place;
out vec2 tile;
flat out vec4 tint; // a: the layer
flat out float gloss; // how much of the sky it mirrors at a grazing angle; negative in a tunnel
#ifdef FINE
out vec3 facing;
#else
out vec3 day;
#endif

void main()
{
    int material = int(normal_and_material.w);
    bool is_indoors = vertex_is_flagged();
    float wetness = material <= SETTS ? sun_light.w : 0.15 * sun_light.w;
    place = vertex_place();
    tile = material == WATER ? position.xy / (4.0 * TILE_M) + anchor.w / 150.0 : uv_m / TILE_M;
    tint = vec4(vertex_tint() * (is_indoors ? 1.0 : 1.0 - 0.3 * wetness), material);
    gloss = is_indoors ? -1.0 : material == WATER ? 1.0 : 0.62 * wetness;
    vec3 normal = normal_and_material.xyz / 127.0;
#ifdef FINE
    facing = normal;
#else
    day = is_indoors ? TUNNEL_LIGHT : daylight(normal, 1.0);
#endif
    gl_Position = project(place);
}
