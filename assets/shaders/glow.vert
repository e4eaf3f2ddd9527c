// Halos, shadows under things, and drops of rain. detail.x is the kind. For a shadow, yz is how sharp its edges are,
// and w is 1 when it is the sun that casts it.
#include "view.glsl"
#include "sprite.glsl"

out vec2 corner;
flat out vec4 tone; // a: strength
flat out vec3 form;

const float HALO = 0.0, SHADOW = 1.0;
const float SHADOW_LEAD = 0.012; // of its distance: keeps a shadow above a road that is not quite flat

void main()
{
    float kind = sprite_detail.x;
    vec3 centre = sprite_centre.xyz;
    gl_Position = project(mix(sprite_place(), eye.xyz, kind == SHADOW ? SHADOW_LEAD : 0.0));
    corner = sprite_corner();
    form = sprite_detail.xyz;

    float clear = 1.0 - haze_share(distance(centre, eye.xyz));
    if (kind == HALO) // a lamp is seen farther into fog than what it lights
        tone = vec4(sprite_colour.rgb, sprite_colour.a * sqrt(clear));
    else if (kind == SHADOW)
        tone = vec4(vec3(0.0), sprite_colour.a * clear *
                                   mix(1.0, sunlit_share(centre, vec3(0.0, 0.0, 1.0)), sprite_detail.w));
    else
        tone = vec4(horizon_tone.rgb + lamplight(eye.xyz, 0.0) * 0.5 + 0.06, sprite_colour.a);
}
