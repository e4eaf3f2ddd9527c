#include "city.glsl"
#include "paving.glsl"

in vec2 at_m;
#ifdef FINE
flat in float layer;
#else
flat in vec4 paving;
flat in float joint;
#endif
out vec4 pixel;

#ifdef QUICK
in vec3 lit_tint;
in vec4 haze;

vec3 shade(vec4 pattern)
{
    return haze_apply_near(lit_tint * pattern.a, haze);
}
#else
in vec3 place, facing;
flat in vec3 tint;
flat in float gloss;

vec3 shade(vec4 pattern)
{
    vec3 albedo = pattern.rgb + tint * pattern.a;
    vec3 sight = normalize(place - eye.xyz), normal = facing;
    vec4 haze = haze_at(place);
    vec3 mirrored = haze.rgb;
    float shine = max(gloss, 0.0);
#ifdef FINE
    vec2 tile = at_m / TILE_M;
    // Stains an eighth as often as the pattern hide its repeats.
    vec3 broad = texture(patterns, vec3(tile * 0.125, CLOUD_LAYER)).rgb;
    albedo *= 0.87 + 0.26 * broad.g;
    normal = normalize(facing - vec3(2.0 * texture(details, vec3(tile, layer)).ba - 1.0, 0.0));
    vec3 bounce = reflect(sight, normal);
    mirrored = sky_tone(vec3(bounce.xy, abs(bounce.z)));
    if (int(layer) == WATER)
        mirrored += sun_light.rgb * 4.0 * pow(max(dot(bounce, towards_sun.xyz), 0.0), 120.0);
    else
        shine *= 0.8 + 0.45 * smoothstep(0.55, 0.7, broad.b);
#endif
    vec3 day = gloss < 0.0 ? TUNNEL_LIGHT : daylight(normal, sunlit_share(place, facing));
    float grazing = 1.0 - abs(sight.z);
    grazing *= grazing;
    shine *= grazing * grazing;
    // The sky's reflection takes the place of daylight, but not of lamplight, which the driver needs.
    return haze_apply(albedo * with_lamps(day * (1.0 - shine), place, float(gloss < 0.0)) + mirrored * (pattern.a * shine), haze);
}
#endif

void main()
{
    fade_apply(sector.z);
#ifdef FINE
    vec3 colour = shade(texture(patterns, vec3(at_m / TILE_M, layer)));
#else
    vec3 colour = shade(vec4(0.0, 0.0, 0.0, TINT_PLAIN * paving_shade(at_m, paving, joint)));
#endif
    pixel = vec4(gl_FrontFacing ? colour : EARTH, 1.0);
}
