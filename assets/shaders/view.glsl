// What every shader of a view shares: the camera, light, haze and fades. Places are in metres from the view's anchor,
// in the world's axes. Colours are as displayed (sRGB), and light multiplies them as they are, which spares a software
// renderer a power for each pixel.

layout(std140) uniform View { // binding 0
    mat4 view_projection;
    vec4 anchor;        // xyz: in the world; w: seconds, wrapping each hour
    vec4 eye;           // xyz: from the anchor; w: focal length in pixels
    vec4 towards_sun;   // w: darkness, from 0 by day to 1 at night
    vec4 sun_light;     // w: wetness
    vec4 sky_light;     // on a surface that faces up; w: cloud cover
    vec4 ground_light;  // on a surface that faces down
    vec4 horizon_tone;  // w: 1 / the range
    vec4 zenith_tone;   // w: the air's extinction for each metre
    vec4 glow_tone;     // added to the horizon on the sun's side
    vec4 lamp_map_area; // xy: its corner; z: 1 / its width
    vec4 beam_source;   // the own headlamps; w: their strength
    vec4 beam_forward;
    vec4 shadow_reach; // xy: how far from the eye each map serves; z: a texel
    mat4 shadow_near, shadow_far;
};

uniform sampler2D lamp_map;               // unit 4
uniform sampler2DArrayShadow shadow_maps; // unit 5

const vec3 TUNNEL_LIGHT = vec3(0.62, 0.55, 0.42);
const vec3 EARTH = vec3(0.2, 0.17, 0.12); // seen through a crack in a tunnel

vec4 project(vec3 place)
{
    return view_projection * vec4(place, 1.0);
}

// The cloudless sky in a unit direction: also what a glossy surface reflects.
vec3 sky_tone(vec3 direction)
{
    float sunward = 0.5 + 0.5 * dot(direction, towards_sun.xyz);
    float lowness = 1.0 - clamp(direction.z, 0.0, 1.0);
    lowness *= lowness;
    lowness *= lowness;
    return mix(zenith_tone.rgb, horizon_tone.rgb + glow_tone.rgb * (sunward * sunward * sunward), lowness);
}

// How much of a thing at this distance the air hides. It reaches 1 at the end of the range.
float haze_share(float distance_m)
{
    float depth = distance_m * zenith_tone.w;
    float clear = 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + 0.3 * depth)));
    float ending = distance_m * horizon_tone.w;
    ending *= ending;
    ending *= ending;
    return 1.0 - clear * max(1.0 - ending * ending, 0.0);
}

// rgb: the haze's colour; a: its share. For a small thing it is enough to find this at each vertex.
vec4 haze_at(vec3 place)
{
    vec3 ray = place - eye.xyz;
    float distance_m = length(ray);
    return vec4(sky_tone(ray / distance_m), haze_share(distance_m));
}

vec3 haze_apply(vec3 colour, vec4 haze)
{
    return mix(colour, haze.rgb, haze.a);
}

// The share of the sun that reaches a place.
float sunlit_share(vec3 place, vec3 normal)
{
#ifdef FINE
    float distance_m = length(place - eye.xyz);
    vec3 near = (shadow_near * vec4(place + normal * 0.1, 1.0)).xyz;
    vec3 far = (shadow_far * vec4(place + normal * 0.5, 1.0)).xyz;
    vec2 tap = vec2(0.9, 0.35) * shadow_reach.z;
    float near_lit = texture(shadow_maps, vec4(near.xy + tap, 0.0, near.z)) +
                     texture(shadow_maps, vec4(near.xy - tap, 0.0, near.z)) +
                     texture(shadow_maps, vec4(near.xy + vec2(-tap.y, tap.x), 0.0, near.z)) +
                     texture(shadow_maps, vec4(near.xy + vec2(tap.y, -tap.x), 0.0, near.z));
    vec2 beyond = smoothstep(0.7 * shadow_reach.xy, shadow_reach.xy, vec2(distance_m));
    return mix(mix(0.25 * near_lit, texture(shadow_maps, vec4(far.xy, 1.0, far.z)), beyond.x), 1.0, beyond.y);
#else
    return 1.0;
#endif
}

vec3 daylight(vec3 normal, float sunlit)
{
    vec3 ambient = mix(ground_light.rgb, sky_light.rgb, 0.5 + 0.5 * normal.z);
    float facing = max(dot(normal, towards_sun.xyz), 0.0);
    return ambient + sun_light.rgb * (sqrt(facing) * sunlit);
}

// The own dipped headlamps: wide, and cut off just below the level of the lamps.
float beam_light(vec3 place)
{
    vec3 ray = place - beam_source.xyz;
    float ahead = max(dot(ray, beam_forward.xyz), 0.01);
    float inverse = 1.0 / ahead;
    float aside = (ray.x * beam_forward.y - ray.y * beam_forward.x) * inverse;
    float rise = ray.z * inverse - beam_forward.z;
    float spread = max(1.0 - aside * aside * 2.2, 0.0);
    float dip = clamp(0.55 - rise * 22.0, 0.14, 1.0) * clamp(1.0 + rise * 2.2, 0.0, 1.0);
    return min(beam_source.w * spread * spread * dip / (1.0 + ahead * ahead * 0.0011), 1.25);
}

// The square of the light from street lamps and headlamps, which is what adds up. The map is seen from above, so none
// of it belongs in a tunnel.
vec3 lamp_power(vec3 place, float in_tunnel)
{
#ifdef LAMPS
    vec4 pool = textureLod(lamp_map, (place.xy - lamp_map_area.xy) * lamp_map_area.z, 0.0);
    float above_lamps = place.z - pool.a / (pool.g + 1e-4);
    float beam = beam_light(place);
    return pool.rgb * (clamp(0.5 - above_lamps * 0.16, 0.03, 1.0) * (1.0 - in_tunnel)) + vec3(1.0, 0.95, 0.82) * (beam * beam);
#else
    return vec3(0.0);
#endif
}

vec3 lamplight(vec3 place, float in_tunnel)
{
    return sqrt(lamp_power(place, in_tunnel));
}

vec3 with_lamps(vec3 day, vec3 place, float in_tunnel)
{
#ifdef LAMPS
    return sqrt(day * day + lamp_power(place, in_tunnel));
#else
    return day;
#endif
}

#ifdef FRAGMENT
// Keeps `share` of the pixels, in a fixed pattern. A negative share keeps just those that its opposite drops, so two
// levels of detail drawn with s and -s cover each pixel once.
void fade_apply(float share)
{
#ifdef FADING
    float threshold = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    if ((threshold < abs(share)) == (share < 0.0))
        discard;
#endif
}
#endif
