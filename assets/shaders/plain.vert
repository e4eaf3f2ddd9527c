// Models with a colour at each vertex, which is also where they are lit.
#include "view.glsl"
#include "gloss.glsl"
#include "model.glsl"

centroid out vec3 shade;
flat out float fade;

vec3 own_colour()
{
    float dye = vertex_sine.w;
    vec3 pick = fract(more_lamps.w * vec3(7.0, 41.0, 211.0));
    vec3 trousers = pick.x < 0.45 ? vec3(0.17, 0.23, 0.35) : mix(vec3(0.1), vec3(0.52, 0.47, 0.38), pick.x * pick.z);
    vec3 skin = mix(vec3(0.9, 0.72, 0.6), vec3(0.38, 0.25, 0.18), pick.y * pick.y);
    vec3 hair = mix(vec3(0.08, 0.06, 0.05), vec3(0.62, 0.48, 0.28), pick.z * pick.z * (1.0 - pick.y));
    return dye == DYE_PAINT      ? tint.rgb
           : dye == DYE_TROUSERS ? trousers
           : dye == DYE_SKIN     ? skin
           : dye == DYE_HAIR     ? hair
                                 : vertex_surface.rgb;
}

// Under the roof, light comes in level through the windows. No shadow sweeps across, since that would only flicker.
vec3 cabin_light(vec3 place, vec3 normal)
{
    float facing_eye = max(dot(normal, normalize(eye.xyz - place)), 0.0);
    vec3 outside = mix(sky_light.rgb + sun_light.rgb * 0.55, TUNNEL_LIGHT, indoors) + lamplight(eye.xyz, indoors) * 0.4;
    return (outside + 0.1) * (0.52 + 0.3 * normal.z + 0.2 * facing_eye);
}

void main()
{
    vec3 place = to_world(vec4(moved_position(), 1.0));
    vec3 normal = world_normal();
    gl_Position = project(place);
    fade = tint.w;

    float sunlit = sunlit_share(place, normal);
    vec3 light = vertex_cosine.w == ROLE_CABIN ? cabin_light(place, normal)
                                               : surrounding_light(normal, sunlit) + lamplight(place, indoors);
    vec4 mirrored = reflection(place, normal, sunlit, indoors) * vertex_normal.w;
    vec3 lit = own_colour() * light * (1.0 - mirrored.a) + mirrored.rgb + glow_of(vertex_cosine.w);
    shade = haze_apply(clamp(lit, 0.0, 1.0), haze_at(place));
}
