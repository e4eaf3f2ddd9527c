#include "view.glsl"

uniform float fade;
uniform sampler2D reflection; // unit 0
uniform vec2 shape;           // its width and its rim, in heights
in vec2 share;
out vec4 pixel;

const float CORNER = 0.2, SILVERING = 0.92;
const vec3 RIM = vec3(0.05);

void main()
{
    vec2 half_size = vec2(0.5 * shape.x, 0.5);
    vec2 past = abs(share - 0.5) * 2.0 * half_size - half_size + CORNER;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - CORNER;
    float pixel_size = fwidth(share.y);
    vec3 seen = SILVERING * texture(reflection, vec2(1.0 - share.x, share.y)).rgb;
    fade_apply(fade);
    pixel = vec4(mix(seen, RIM, clamp((outside + shape.y) / pixel_size + 0.5, 0.0, 1.0)), clamp(-outside / pixel_size, 0.0, 1.0));
}
