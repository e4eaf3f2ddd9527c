// Streaks of rain, one an instance, that fall through a box which wraps around the eye.

#include "view.glsl"
#include "patterns.glsl"

uniform vec3 eye_velocity;
out vec2 spread;
flat out vec4 colour;

const vec3 BOX_M = vec3(20.0, 20.0, 10.0);
const vec3 FALL_M_S = vec3(1.0, 0.5, -8.0);
const float EXPOSURE_S = 0.03, DROP_M = 0.003, CABIN_M = 1.6;

void main()
{
    float drop = float(gl_InstanceID);
    vec3 start = vec3(hash(vec2(drop, 1.0)), hash(vec2(drop, 57.0)), hash(vec2(drop, 193.0)));
    vec3 travelled = fract(FALL_M_S * anchor.w / BOX_M) - fract(anchor.xyz / BOX_M) - eye.xyz / BOX_M;
    vec3 ray = (fract(start + travelled) - 0.5) * BOX_M;
    vec3 streak = (FALL_M_S - 0.5 * eye_velocity) * EXPOSURE_S;
    float distance_m = length(ray), width_m = max(DROP_M, 0.9 * distance_m / eye.w);

    spread = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec3 place = eye.xyz + ray;
    float strength = smoothstep(CABIN_M, CABIN_M + 1.0, distance_m) * (1.0 - smoothstep(7.0, 10.0, distance_m));
    colour = vec4(horizon_tone.rgb * 0.6 + sky_light.rgb * 0.6 + 0.7 * lamplight(place, 0.0), 0.45 * strength * sqrt(DROP_M / width_m));
    gl_Position = project(place + normalize(cross(ray, streak)) * (width_m * spread.x) + streak * (0.5 * spread.y));
}
