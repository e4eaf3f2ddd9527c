#include "view.glsl"
#include "patterns.glsl"

uniform sampler2DArray patterns; // unit 6
uniform float lowest_sky;         // the z of a direction below which there is only earth
in vec3 ray;
in vec3 tone;
flat in vec3 cloud_edge, cloud_core;
flat in vec4 sun;
flat in vec3 weather;
out vec4 pixel;

const vec3 SUN_COLOUR = vec3(1.0, 0.85, 0.6);

float stars(vec3 direction)
{
    vec2 chart = direction.xy / (1.0 + max(direction.z, 0.0)) * 60.0;
    float chance = hash(floor(chart) * 11.0);
    float off_px = length(fract(chart) - 0.2 - 0.6 * fract(chance * vec2(31.0, 57.0))) * eye.w / 50.0;
    return max(chance - 0.9, 0.0) * 5.0 * max(1.2 - off_px, 0.0);
}

void main()
{
    vec3 direction = normalize(ray);
    // Nothing is added near the horizon, where the farthest buildings must melt into the same tone.
    float clearness = clamp((direction.z - 0.035) * 7.0, 0.0, 1.0) * weather.y;
#ifdef FINE
    vec3 colour = sky_tone(direction);
#else
    vec3 colour = tone;
#endif
    colour += SUN_COLOUR * (sun.w * clearness / (700.25 - 700.0 * dot(direction, sun.xyz)));
#ifdef LAMPS
    colour += stars(direction) * clearness * (1.0 - sky_light.w) * max(towards_sun.w * 4.0 - 3.0, 0.0);
#endif

    vec2 overhead = direction.xy * (0.16 / (max(direction.z, 0.0) + 0.14)) + weather.z;
    float thickness = textureLod(patterns, vec3(overhead, CLOUD_LAYER), 0.0).r - weather.x;
#ifdef FINE
    thickness += 0.12 * (texture(patterns, vec3(overhead * 5.0, CLOUD_LAYER)).r - 0.5);
#endif
    vec3 cloud = mix(cloud_edge, cloud_core, clamp(thickness * 3.0, 0.0, 1.0));
    colour = mix(colour, cloud, smoothstep(0.0, 0.13, thickness) * clearness);
    pixel = vec4(direction.z < lowest_sky ? EARTH : colour, 1.0);
}
