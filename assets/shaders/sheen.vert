// A lamp's reflection in a wet road: a long smear that lies on the ground between the lamp's foot and the eye.

#include "view.glsl"

layout(location = 0) in vec4 source;
layout(location = 1) in vec2 beam;
layout(location = 2) in vec3 colour;
uniform float road_z; // under the eye, from the anchor
noperspective out vec2 spread;
out vec3 place;
flat out vec3 glint;

const float STREET_LAMP_M = 7.5, HEADLAMP_M = 0.65, LIFT_M = 0.06;

void main()
{
    bool is_beam = beam != vec2(0.0);
    float height_m = is_beam ? HEADLAMP_M : STREET_LAMP_M, eye_height_m = eye.z - road_z;
    vec2 away = source.xy - eye.xy;
    float distance_m = length(away);
    away /= distance_m;

    // The smear runs from well short of the mirror image to well past it.
    spread = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    float share = eye_height_m / (eye_height_m + height_m * (spread.y < 0.0 ? (is_beam ? 9.0 : 2.2) : 0.15));
    float half_width_m = share * ((is_beam ? 0.9 : 0.55) + 0.008 * distance_m);
    place = vec3(eye.xy + away * (distance_m * share) + vec2(away.y, -away.x) * (spread.x * half_width_m),
                 mix(road_z, source.z - height_m, share) + LIFT_M);
    float facing = is_beam ? smoothstep(0.7, 0.95, -dot(beam, away)) : 1.0;
    glint = colour * (0.6 * sun_light.w * facing * smoothstep(6.0, 14.0, distance_m) * (1.0 - smoothstep(70.0, 120.0, distance_m)));
    gl_Position = project(place);
}
