// Signs and street names.
#include "view.glsl"
#include "model.glsl"

out vec2 uv;
flat out vec4 light; // a: 1 on a face, 0 on a bare back
flat out vec4 haze;
flat out vec2 layer_and_fade;

// A face sends headlamps back to their driver, so that it can be read however dark the street is.
const float LEAST_LIGHT_ON_A_FACE = 0.55, LIFT = 0.25;

void main()
{
    vec3 place = to_world(vec4(vertex_position.xyz, 1.0));
    gl_Position = project(place);
    float is_face = vertex_position.w;
    vec3 normal = world_normal();
    vec3 falling = with_lamps(surrounding_light(normal, sunlit_share(place, normal)), place, indoors);
    light = vec4(clamp(falling + is_face * LIFT, is_face * LEAST_LIGHT_ON_A_FACE, 1.0), is_face);
    uv = vertex_surface.xy;
    haze = haze_at(place);
    layer_and_fade = vec2(more_lamps.w, tint.w);
}
