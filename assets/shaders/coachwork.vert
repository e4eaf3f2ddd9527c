// Motor vehicles, which take their windows, lamps and seams from a skin.
#include "view.glsl"
#include "gloss.glsl"
#include "model.glsl"

out vec2 uv;
centroid out vec4 light; // a: the share of the sun
#ifdef FINE
centroid out vec3 surface_place, surface_normal;
flat out float in_tunnel;
#else
centroid out vec4 mirrored;
#endif
flat out vec4 paint; // a: fade
flat out vec4 haze;
flat out vec4 red_lamp; // a: how many mip levels the picture is blurred by
flat out vec3 amber_lamp, white_lamp;

const float SPIN_BLUR_LEVELS = 3.5;

vec3 steered(vec3 local)
{
    vec2 axis = vertex_surface.zw;
    float angle = axis.x != 0.0 ? motion.z : 0.0;
    vec2 arm = local.xy - axis;
    return vec3(axis + arm * cos(angle) + vec2(-arm.y, arm.x) * sin(angle), local.z);
}

void main()
{
    vec3 local = steered(moved_position());
    vec3 place = to_world(vec4(local, 1.0));
    vec3 normal = world_normal();
    gl_Position = project(place);

    float sunlit = sunlit_share(place, normal);
    float open_to_sky = clamp(0.7 + 0.55 * local.z, 0.0, 1.1);
    light = vec4(min(surrounding_light(normal, sunlit) + lamplight(place, indoors), 1.0) * open_to_sky, sunlit);
#ifdef FINE
    surface_place = place;
    surface_normal = normal;
    in_tunnel = indoors;
#else
    mirrored = reflection(place, normal, sunlit, indoors);
#endif
    uv = vertex_surface.xy;
    paint = tint;
    haze = haze_at(place);
    red_lamp = vec4(red_glow(lamps.x), vertex_cosine.w == ROLE_WHEEL ? motion.w * SPIN_BLUR_LEVELS : -0.4);
    amber_lamp = amber_glow();
    white_lamp = glow_of(vertex_cosine.w);
}
