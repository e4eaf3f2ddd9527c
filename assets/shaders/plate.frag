#include "view.glsl"
#include "cutout.glsl"

uniform sampler2DArray faces; // unit 0

in vec2 uv;
flat in vec4 light;
flat in vec4 haze;
flat in vec2 layer_and_fade;

out vec4 colour;

const vec3 BARE_METAL = vec3(0.5, 0.52, 0.54);
const float SHARPER_LEVELS = -0.7; // trilinear filtering alone would blur far figures away

void main()
{
    vec4 face = texture(faces, vec3(uv, layer_and_fade.x), SHARPER_LEVELS);
    float cover = cutout_cover(face.a, 0.4);
    fade_apply(layer_and_fade.y);
    colour = vec4(haze_apply(mix(BARE_METAL, face.rgb / face.a, light.a) * light.rgb, haze), cover);
}
