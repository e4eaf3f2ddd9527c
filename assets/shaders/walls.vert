// All that stands in the city: buildings, roofs, kerbs and parapets.

#include "city.glsl"

#ifdef QUICK
out vec4 haze;
#else
out vec3 place;
#endif
out vec2 tile;
flat out vec3 tint;
flat out vec4 layers; // of the storeys; of the wall below ground; the share of tiles with a door, or 2 for shops; a seed
#ifdef FINE
out vec3 facing;
#else
flat out vec3 day;
#endif

int design_of(int material, bool is_brick, int seed)
{
    if (material == FACADE_HOUSE)
        return is_brick ? BRICK_HOUSE : RENDERED_HOUSE;
    if (material == FACADE_OFFICE)
        return is_brick ? BRICK_FLATS : RIBBON_OFFICE + (seed >> 1 & 1);
    if (material == FACADE_WORKS)
        return SHED;
    return is_brick ? BRICK_FLATS : (seed & 6) == 0 ? MODERN_FLATS : CLASSICAL_FLATS;
}

void main()
{
    int material = int(normal_and_material.w), variant = int(tint_and_variant.a), seed = variant & 63;
    bool is_brick = (variant & 64) != 0;
    float blank = float(material < WALL || material == HEDGE ? material : is_brick ? BRICK_LAYER : WALL);
    float doors = material == FACADE_SHOPS ? 2.0 : material == FACADE_HOUSE ? 0.5 : 0.2;
    layers = vec4(blank, blank, 0.0, float(seed));
    if (material >= FACADE_HOUSE)
        layers.xz = vec2(FIRST_STOREY_LAYER + design_of(material, is_brick, seed), vertex_is_flagged() ? doors : 0.0);

#ifdef QUICK
    vec3 place = vertex_place();
    haze = haze_at(place);
#else
    place = vertex_place();
#endif
    tile = uv_m / TILE_M;
    tint = vertex_tint();
    vec3 normal = normal_and_material.xyz / 127.0;
#ifdef FINE
    facing = normal;
#else
    day = material == TUNNEL ? TUNNEL_LIGHT : daylight(normal, 1.0);
#endif
    gl_Position = project(place);
}
