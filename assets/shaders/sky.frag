// The sky, drawn wherever nothing else has been.

#include "view.glsl"
#include "patterns.glsl"

uniform sampler2DArray patterns; // unit 6
uniform mat3 rays; // turns (x, y, 1) on the screen into a direction
in vec2 across;
out vec4 pixel;

const float DRIFT = 1.0 / 1800.0; // tiles a second: a whole number of them in the hour at which time wraps

#ifdef LAMPS
float stars(vec3 direction)
{
    vec2 chart = direction.xy / (1.0 + direction.z) * 60.0;
    float chance = hash(floor(chart) * 11.0);
    float off_px = length(fract(chart) - 0.2 - 0.6 * fract(chance * vec2(31.0, 57.0))) * eye.w / 50.0;
    return max(chance - 0.86, 0.0) * 5.0 * max(1.3 - off_px, 0.0);
}
#endif

void main()
{
    vec3 direction = normalize(rays * vec3(across, 1.0));
    float cover = sky_light.w;
    vec3 colour = sky_tone(direction);

    // Nothing is added near the horizon, where the farthest buildings must melt into the same tone.
    float clearness = clamp((direction.z - 0.035) * 7.0, 0.0, 1.0) * max(1.0 - zenith_tone.w * 90.0, 0.0);
    float off_sun = 1.0 - dot(direction, towards_sun.xyz);
    colour += sun_light.rgb * (clearness / (0.25 + off_sun * 700.0) + 0.02 * clearness / (0.06 + off_sun));
#ifdef LAMPS
    colour += stars(direction) * clearness * (1.0 - cover) * max(towards_sun.w * 4.0 - 3.0, 0.0);
#endif

    vec2 overhead = direction.xy * (0.16 / (max(direction.z, 0.0) + 0.14)) + anchor.w * DRIFT;
    float density = textureLod(patterns, vec3(overhead, CLOUD_LAYER), 0.0).r;
#ifdef FINE
    density += 0.12 * (texture(patterns, vec3(overhead * 5.0, CLOUD_LAYER)).r - 0.5);
#endif
    float thickness = density - 0.53 + 0.3 * cover;
    vec3 lit = horizon_tone.rgb * 0.6 + sky_light.rgb * (0.4 - 0.4 * towards_sun.w) + sun_light.rgb * 0.56;
    vec3 cloud = mix(lit, horizon_tone.rgb * 0.8 + 0.12 * sun_light.rgb, clamp(thickness * 3.0, 0.0, 1.0));
    pixel = vec4(mix(colour, cloud, smoothstep(0.0, 0.13, thickness) * clearness), 1.0);
}
