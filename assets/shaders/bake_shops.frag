// The layers of shop fronts: two to a layer, one above the other, each as wide as the tile.

#include "bake.glsl"

const vec3 LIVERIES[] = vec3[](vec3(0.09, 0.26, 0.19), vec3(0.48, 0.1, 0.11), vec3(0.1, 0.16, 0.33), vec3(0.85, 0.82, 0.74),
                               vec3(0.12, 0.12, 0.13), vec3(0.12, 0.38, 0.44), vec3(0.36, 0.23, 0.14), vec3(0.33, 0.35, 0.38));

// Letters of three by five cells, from the top left: B O K S H P C A F E R L I D T.
const int GLYPHS[] = int[](0x6bae, 0x7b6f, 0x5bad, 0x79cf, 0x5bed, 0x7be4, 0x7927, 0x7bed, 0x79a4, 0x79a7, 0x6bad,
                           0x4927, 0x7497, 0x6b6e, 0x7492);

// Words that are read in many countries, as indices of GLYPHS, each padded to six with -1.
const int WORDS[] = int[](0, 1, 1, 2, 3, -1,  0, 12, 3, 14, 10, 1,  1, 5, 14, 12, 6, -1,  6, 7, 8, 9, -1, -1,
                          4, 1, 14, 9, 11, -1,  8, 11, 1, 10, 7, -1,  13, 9, 11, 12, -1, -1,  3, 5, 1, 10, 14, -1);

float lettering(vec2 at, int shop)
{
    const float CELL_M = TILE_M / 128.0;
    float letters = 6.0 - float(WORDS[shop * 6 + 4] < 0) - float(WORDS[shop * 6 + 5] < 0);
    ivec2 cell = ivec2(floor(vec2((at.x - 3.0) / (1.5 * CELL_M) + letters * 2.0, 59.0 - at.y / CELL_M)));
    if (cell.x < 0 || cell.x >= 24 || cell.y < 0 || cell.y > 4 || (cell.x & 3) == 3)
        return 0.0;
    int letter = WORDS[shop * 6 + (cell.x >> 2)];
    return letter < 0 ? 0.0 : float(GLYPHS[letter] >> (14 - cell.y * 3 - (cell.x & 3)) & 1);
}

// Shelves of goods and ceiling lamps, dimly seen through the glass.
Coat interior(vec2 at, int shop)
{
    vec2 slot = floor(at / vec2(0.23, 0.42)) + float(shop) * 17.0;
    vec3 goods = mix(vec3(0.5, 0.44, 0.36), vec3(hash(slot), hash(slot + 5.0), hash(slot + 9.0)), 0.42);
    float filled = step(fract(at.y / 0.42), 0.25 + 0.55 * hash(slot + 3.0)) * step(0.3, hash(slot + 7.0)) *
                   step(at.y, (shop & 1) == 0 ? 1.68 : 1.26) * step(0.15, fract(at.x / 0.23));
    float lamps = rules(at.x + 0.3, 1.2, 0.3) * band(at.y, 2.08, 2.13);
    vec3 colour = mix(mix(vec3(0.11, 0.12, 0.13), vec3(0.22, 0.27, 0.32), at.y / 2.3), goods * 0.8, filled);
    colour += 0.12 * rules(at.y + 0.02, 0.42, 0.04) * step(at.y, 1.3);
    return Coat(vec4(colour + 0.4 * lamps, 0.0), vec3(1.0, 0.5 + 0.12 * at.y + 0.3 * lamps - 0.15 * filled, -0.06));
}

void main()
{
    vec2 in_tile = place_in_tile();
    int shop = (layer - FIRST_SHOP_LAYER) * 2 + int(in_tile.y / 3.0);
    vec2 at = vec2(in_tile.x, mod(in_tile.y, 3.0));
    vec3 livery = LIVERIES[shop];
    float door_m = (shop & 2) == 0 ? 0.42 : 4.58;
    float doorway = band(at.x, door_m, door_m + 1.0);

    Coat front = painted(livery, 0.0);
    shade(front, 0.2 * band(at.y, 0.14, 0.4) * (1.0 - rules(at.x - 0.42, 1.03, 0.14)));
    float mullions = max(rules(at.x - 0.42, 5.16 / float(2 + shop % 3), 0.06) * (1.0 - doorway),
                         band(abs(at.x - door_m - 0.5), 0.42, 0.56));
    lay(front, box(at, vec2(0.42, mix(0.52, 0.22, doorway)), vec2(5.58, 2.28)) * (1.0 - mullions), interior(at, shop));
    lay(front, doorway * band(at.y, 1.0, 1.05), painted(vec3(0.7), 0.0));
    shade(front, 0.55 * exp(min(at.y - 2.38, 0.0) * 7.0));
    lay(front, band(at.y, 2.38, 2.92), Coat(vec4(livery, 0.0), vec3(0.0, 0.0, 0.06)));
    lay(front, band(at.y, 2.86, 2.92), painted(livery * 0.7 + 0.18, 0.1));
    lay(front, lettering(at, shop), Coat(vec4(shop == 3 ? vec3(0.25, 0.15, 0.1) : vec3(0.93, 0.88, 0.72), 0.0), vec3(0.0, 0.9, 0.06)));

    Coat coat = tinted(0.95, 0.0);
    lay(coat, box(at, vec2(0.24, -1.0), vec2(5.76, 2.92)), front);
    finish(coat);
}
