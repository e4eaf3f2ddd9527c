#include "view.glsl"
#include "gloss.glsl"

uniform sampler2D skin_colour; // unit 0
uniform sampler2D skin_finish; // unit 1

in vec2 uv;
centroid in vec4 light;
#ifdef FINE
centroid in vec3 surface_place, surface_normal;
flat in float in_tunnel;
#else
centroid in vec4 mirrored;
#endif
flat in vec4 paint;
flat in vec4 haze;
flat in vec4 red_lamp;
flat in vec3 amber_lamp, white_lamp;

out vec4 colour;

void main()
{
    vec4 skin = texture(skin_colour, uv, red_lamp.a);
    vec4 finish = texture(skin_finish, uv);
    fade_apply(paint.a);
#ifdef FINE
    vec4 mirrored = reflection(surface_place, normalize(surface_normal), light.a, in_tunnel);
#endif
    vec3 lit = (skin.rgb + skin.a * paint.rgb) * light.rgb * (1.0 - mirrored.a * finish.a) + mirrored.rgb * finish.a;
    vec3 glow = finish.r * red_lamp.rgb + finish.g * amber_lamp + finish.b * white_lamp;
    colour = vec4(haze_apply(min(lit + glow, 1.0), haze), 1.0);
}
