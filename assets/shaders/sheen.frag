#include "view.glsl"
#include "patterns.glsl"

uniform sampler2DArray patterns; // unit 6
noperspective in vec2 spread;
in vec3 place;
flat in vec3 glint;
out vec4 pixel;

void main()
{
    vec2 falloff = max(1.0 - spread * spread, 0.0);
    float roughness = texture(patterns, vec3((place.xy + anchor.xy) / TILE_M, HEDGE)).a;
    pixel = vec4(glint * (falloff.x * falloff.x * falloff.y * falloff.y * roughness * roughness * 1.5), 1.0);
}
