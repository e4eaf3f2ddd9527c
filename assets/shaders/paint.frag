#include "city.glsl"

#ifdef QUICK
in vec4 haze;
#else
in vec3 place;
#endif
in vec2 stripe_m;
flat in vec4 tint;
out vec4 pixel;

const float BEADS = 0.6; // glass beads in the paint send headlamps back to the driver
const vec3 UP = vec3(0.0, 0.0, 1.0);

void main()
{
    float pixel_m = max(length(vec2(dFdx(stripe_m.y), dFdy(stripe_m.y))), 1e-5);
    vec2 edges = clamp((vec2(stripe_m.x, -stripe_m.x) - stripe_m.y) / pixel_m + 0.5, 0.0, 1.0);
    // Light adds up before it is coded for display, so a thin bright line looks stronger than its share of a pixel.
    float cover = stripe_m.x > 0.0 ? edges.x - edges.y : 1.0;
    cover *= 1.4 - 0.4 * cover;
#ifdef FINE
    cover *= 0.55 + 0.5 * texture(patterns, vec3((place.xy + anchor.xy) / TILE_M, GRAVEL)).a;
#endif
    float fade = sector.z < 0.0 ? 1.0 + sector.z : sector.z;
#ifdef QUICK
    pixel = vec4(haze_apply_near(tint.rgb, haze), cover * fade);
#else
    vec3 day = tint.a > 0.0 ? TUNNEL_LIGHT : daylight(UP, sunlit_share(place, UP));
    vec3 colour = tint.rgb * with_lamps(day, place, tint.a) * (1.0 - 0.1 * sun_light.w);
#ifdef LAMPS
    colour = min(colour + tint.rgb * (BEADS * beam_light(place) + 0.06 * towards_sun.w), tint.rgb);
#endif
    pixel = vec4(haze_apply(colour, haze_at(place)), cover * fade);
#endif
}
