// Each card of a tree turns to face the eye, or in a shadow map the sun.
#include "view.glsl"
#include "model.glsl"

out vec2 uv;
centroid out vec3 light;
flat out vec4 haze;
flat out float fade;

void main()
{
    vec2 size_m = vec2(length(row_x.xy), row_z.z);
    vec3 crown = to_world(vec4(0.0, 0.0, 0.6, 1.0));
#ifdef DEPTH
    vec3 backwards = towards_sun.xyz;
#else
    vec3 backwards = normalize(eye.xyz - crown);
#endif
    vec3 right = normalize(vec3(-backwards.y, backwards.x + 1e-5, 0.0));
    vec3 up = cross(backwards, right);

    // The whole tree turns, so that the near one and the far picture of it agree from every side.
    vec3 level_back = vec3(right.y, -right.x, 0.0);
    float flip = fract(more_lamps.w * 16.0) < 0.5 ? 1.0 : -1.0;
    vec3 pivot = to_world(vec4(0.0, 0.0, vertex_position.z, 1.0)) +
                 (right * (flip * vertex_position.x) - level_back * vertex_position.y) * size_m.x;
    vec3 place = pivot + right * (flip * vertex_cosine.x * size_m.x) + up * (vertex_cosine.y * size_m.y);
    gl_Position = project(place);
    uv = vertex_surface.xy;
    fade = tint.w;

    // Linear across the crown, so that four corners light it as forty do.
    vec3 outwards = (place - crown) / size_m.y;
    vec2 across = vec2(dot(outwards, right), dot(outwards, up));
    float sunward = dot(right * across.x + up * across.y + backwards * 0.25, towards_sun.xyz);
    float sunlit = sunlit_share(crown + towards_sun.xyz * (0.55 * size_m.y), vec3(0.0));
    vec3 day = sky_light.rgb * (0.9 + 0.55 * across.y) + sun_light.rgb * (sunlit * max(0.75 + 1.5 * sunward, 0.0));
    vec3 green = mix(vec3(0.82, 0.95, 0.98), vec3(1.16, 1.06, 0.8), fract(more_lamps.w * 61.0));
    light = (day + lamplight(crown, 0.0) * 0.7) * green;
    haze = haze_at(crown);
}
