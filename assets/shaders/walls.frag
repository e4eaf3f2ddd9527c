#include "city.glsl"

#ifdef QUICK
in vec4 haze;
#else
in vec3 place;
#endif
in vec2 tile;
flat in vec3 tint;
flat in vec4 layers;
#ifdef FINE
in vec3 facing;
#else
flat in vec3 day;
#endif
out vec4 pixel;

const float GROUND_FLOOR_TOP = 0.5; // in tiles

float layer_here()
{
    float turn = floor(tile.x) * 0.382;
    float shop = float(FIRST_SHOP_LAYER) + floor(fract(turn + layers.w * 0.137) * float(SHOP_LAYERS));
    float door = fract(turn) < layers.z ? layers.x + float(FIRST_DOOR_LAYER - FIRST_STOREY_LAYER) : layers.x;
    return tile.y < 0.0 ? layers.y : tile.y > GROUND_FLOOR_TOP ? layers.x : layers.z > 1.0 ? shop : door;
}

// Some rooms are lit, warmly or coldly, and most shops.
vec3 room_light(vec3 albedo, float layer)
{
    bool is_shop = layer >= float(FIRST_SHOP_LAYER);
    float chance = hash(floor(tile * vec2(is_shop ? 1.0 : 2.0, 2.0)) * 13.0 + layers.w * 7.0);
    vec3 lamp = mix(vec3(1.0, 0.76, 0.42), vec3(0.86, 0.86, 0.76), fract(chance * 37.0)) * (0.55 + 0.45 * fract(chance * 91.0));
    return chance < (is_shop ? 0.8 : 0.3) ? lamp * (is_shop ? 0.35 + 1.6 * albedo : vec3(1.0)) : vec3(0.0);
}

#ifdef FINE
vec3 relief(vec3 normal, vec2 slope)
{
    vec3 along = normalize(vec3(-normal.y + 1e-4, normal.x, 0.0));
    return normalize(normal - along * slope.x - cross(normal, along) * slope.y);
}
#endif

void main()
{
    fade_apply(sector.z);
#ifndef DEPTH
    // Odd buildings take the upper row of each layer for their ground floor.
    vec3 texel = vec3(tile.x, tile.y + fract(layers.w * 0.5), layer_here());
    vec4 pattern = texture(patterns, texel);
    vec3 albedo = pattern.rgb + tint * pattern.a;
#if defined(FINE) || defined(LAMPS)
    vec4 detail = texture(details, texel);
#endif
#ifdef FINE
    vec3 normal = normalize(facing);
    float sunlit = sunlit_share(place, normal) * smoothstep(0.0, 0.1, dot(normal, towards_sun.xyz));
    vec3 day = int(layers.x) == TUNNEL ? TUNNEL_LIGHT : daylight(relief(normal, 2.0 * detail.ba - 1.0), sunlit);
    albedo *= 0.9 + 0.2 * texture(patterns, vec3(tile * vec2(0.19, 0.08) + layers.w * 0.13, CLOUD_LAYER)).g;
#endif
    // Less of the sky reaches the foot of a building.
    float openness = layers.y >= float(WALL) ? clamp(0.88 + 0.14 * tile.y, 0.84, 1.0) : 1.0;
#ifdef QUICK
    vec3 colour = albedo * day * openness;
#else
    vec3 colour = albedo * with_lamps(day * openness, place, float(int(layers.x) == TUNNEL));
    vec4 haze = haze_at(place);
#endif
#ifdef FINE
    vec3 bounce = reflect(normalize(place - eye.xyz), normal);
    float grazing = 1.0 - abs(dot(bounce, normal));
    float skyward = mix(0.3, 1.0, smoothstep(0.0, 0.45, bounce.z + 0.012 * tile.y));
    colour = mix(colour, sky_tone(bounce) * skyward, detail.r * (0.2 + 0.55 * grazing * grazing * grazing));
#endif
#ifdef LAMPS
    colour = max(colour, room_light(albedo, texel.z) * (detail.g * towards_sun.w));
#endif
    pixel = vec4(haze_apply(colour, haze), 1.0);
#endif
}
