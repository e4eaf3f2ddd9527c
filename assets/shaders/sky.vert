// The sky, as a grid over the view. Its tones change slowly, so they are found at the vertices.

#include "view.glsl"

uniform mat3 rays; // turns (x, y, 1) on the screen into a direction
uniform ivec2 grid; // its columns and rows; each row is an instance, from the top
out vec3 ray;
out vec3 tone;
flat out vec3 cloud_edge, cloud_core;
flat out vec4 sun;     // xyz: towards it; w: its strength
flat out vec3 weather; // the least density that makes cloud; how clear the air is; the clouds' drift

const float DRIFT = 1.0 / 1800.0; // tiles a second: a whole number of them in the hour at which time wraps

void main()
{
    vec2 across = vec2(gl_VertexID >> 1, grid.y - gl_InstanceID - (gl_VertexID & 1)) / vec2(grid) * 2.0 - 1.0;
    ray = rays * vec3(across, 1.0);
    tone = sky_tone(normalize(ray));
    cloud_edge = horizon_tone.rgb * 0.6 + sky_light.rgb * (0.4 - 0.4 * towards_sun.w) + sun_light.rgb * 0.56;
    cloud_core = horizon_tone.rgb * 0.8 + 0.14 * sun_light.rgb;
    sun = vec4(towards_sun.xyz, sun_light.r);
    weather = vec3(0.53 - 0.3 * sky_light.w, max(1.0 - zenith_tone.w * 90.0, 0.0), anchor.w * DRIFT);
    gl_Position = vec4(across, 1.0, 1.0);
}
