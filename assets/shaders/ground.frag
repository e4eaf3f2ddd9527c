#include "city.glsl"

in vec3 place;
in vec2 tile;
flat in vec4 tint;
flat in float gloss;
#ifdef FINE
in vec3 facing;
#else
in vec3 day;
#endif
out vec4 pixel;

void main()
{
    fade_apply(sector.z);
    vec4 pattern = texture(patterns, vec3(tile, tint.a));
    vec3 albedo = pattern.rgb + tint.rgb * pattern.a;
    vec3 sight = normalize(place - eye.xyz);
    vec4 haze = haze_at(place);
    vec3 mirrored = haze.rgb;
    float shine = max(gloss, 0.0);
#ifdef FINE
    // Stains an eighth as often as the pattern hide its repeats.
    vec3 broad = texture(patterns, vec3(tile * 0.125, CLOUD_LAYER)).rgb;
    vec2 slope = 2.0 * texture(details, vec3(tile, tint.a)).ba - 1.0;
    vec3 normal = normalize(facing - vec3(slope, 0.0));
    vec3 day = gloss < 0.0 ? TUNNEL_LIGHT : daylight(normal, sunlit_share(place, facing));
    albedo *= 0.87 + 0.26 * broad.g;
    vec3 bounce = reflect(sight, normal);
    mirrored = sky_tone(vec3(bounce.xy, abs(bounce.z)));
    if (int(tint.a) == WATER)
        mirrored += sun_light.rgb * 4.0 * pow(max(dot(bounce, towards_sun.xyz), 0.0), 120.0);
    else
        shine *= 0.7 + 0.6 * smoothstep(0.52, 0.66, broad.b);
#endif
    float grazing = 1.0 - abs(sight.z);
    grazing *= grazing;
    vec3 colour = mix(albedo * with_lamps(day, place), mirrored * pattern.a, shine * grazing * grazing);
    pixel = vec4(haze_apply(colour, haze), 1.0);
}
