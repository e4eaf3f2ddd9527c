// The layers of roads, ground, roofs, blank walls and clouds.

#include "bake.glsl"

void main()
{
    vec2 at = place_in_tile();
    float vast = noise(at, vec2(3.0)), broad = noise(at, vec2(7.0)), middling = noise(at, vec2(17.0));
    float small = noise(at, vec2(41.0)), fine = noise(at, vec2(97.0)), grain = hash(gl_FragCoord.xy) - 0.5;
    float mottle = vast + 0.7 * broad + 0.5 * middling + 0.35 * small;

    vec2 block_m = layer == PAVEMENT ? vec2(0.75, 0.6)
                   : layer == SETTS  ? vec2(0.25, 0.1875)
                   : layer == TILED_ROOF ? vec2(0.3, 0.3)
                   : layer == KERB   ? vec2(1.0, 3.0)
                                     : vec2(3.0, 1.5);
    vec2 blocks = bond(at, block_m, layer == SETTS ? 0.03 : 0.018);

    Coat coat = masonry(at, layer == BRICK_LAYER);
    if (layer == ASPHALT || layer == FLAT_ROOF) {
        coat = tinted(1.0 + 0.05 * mottle + 0.07 * fine + 0.17 * grain, 0.0012 * grain);
    } else if (layer == PAVEMENT || layer == KERB || layer == CONCRETE || layer == TUNNEL) {
        coat = tinted(1.02 + 0.08 * blocks.y + 0.05 * mottle + 0.06 * grain - 0.34 * blocks.x, -0.003 * blocks.x);
    } else if (layer == SETTS) {
        coat = tinted(1.08 + 0.26 * blocks.y + 0.07 * mottle - 0.42 * blocks.x, -0.008 * blocks.x);
    } else if (layer == GRAVEL || layer == SOIL) {
        coat = tinted(1.0 + 0.1 * mottle + 0.18 * fine + 0.24 * grain, 0.01 * fine);
    } else if (layer == GRASS) {
        coat = tinted(0.96 + 0.09 * mottle + 0.14 * small + 0.2 * fine + 0.26 * grain, 0.012 * fine);
        coat.colour.rg = vec2(0.07, 0.035) * clamp(0.3 + broad + middling, 0.0, 1.0);
    } else if (layer == HEDGE) {
        coat = tinted(0.96 + 0.2 * middling + 0.4 * small + 0.55 * fine + 0.25 * grain, 0.08 * small + 0.04 * fine);
    } else if (layer == WATER) {
        coat = tinted(1.0 + 0.12 * middling + 0.14 * small, 0.07 * middling + 0.035 * small + 0.01 * fine);
    } else if (layer == TILED_ROOF) {
        float lap = fract(at.y / block_m.y);
        coat = tinted(1.14 + 0.16 * blocks.y + 0.08 * mottle - 0.24 * lap - 0.25 * blocks.x, -0.02 * lap);
    } else if (layer == CLOUD_LAYER) {
        float cloud = 0.5 + 0.3 * vast + 0.42 * broad + 0.24 * middling + 0.12 * small + 0.06 * fine;
        coat = painted(vec3(cloud, 0.5 + 0.4 * mottle, 0.5 + 0.6 * middling + 0.3 * small + 0.15 * fine), 0.0);
    }
    finish(coat);
}
