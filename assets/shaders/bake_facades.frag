// The layers of storeys, and of ground floors with a door in the first bay.

#include "bake.glsl"

const float BAY_M = 3.0;
const vec3 WHITE = vec3(0.9, 0.89, 0.86), CHARCOAL = vec3(0.17, 0.18, 0.2), STONE = vec3(0.74, 0.72, 0.67);

struct Window {
    vec3 opening_m; // half its width, its sill and its head
    vec2 panes;
    vec3 frame;
};

const Window WINDOWS[] = Window[](Window(vec3(0.6, 0.95, 2.35), vec2(2.0, 2.0), WHITE),
                                  Window(vec3(0.55, 0.95, 2.3), vec2(2.0, 1.0), WHITE),
                                  Window(vec3(0.56, 0.7, 2.5), vec2(3.0, 4.0), WHITE),
                                  Window(vec3(0.58, 0.7, 2.4), vec2(2.0, 3.0), WHITE),
                                  Window(vec3(1.0, 0.75, 2.45), vec2(2.0, 1.0), CHARCOAL),
                                  Window(vec3(1.36, 0.9, 2.55), vec2(3.0, 1.0), CHARCOAL),
                                  Window(vec3(1.5, 0.62, 3.0), vec2(2.0, 1.0), vec3(0.42, 0.45, 0.48)),
                                  Window(vec3(1.1, 1.8, 2.55), vec2(4.0, 1.0), vec3(0.5)));

// `share` runs from 0 to 1 over the opening. The room shows as curtains or a blind, chosen by `chance`.
Coat glazing(vec2 share, float chance, int design)
{
    bool is_home = design < RIBBON_OFFICE;
    vec3 colour = mix(vec3(0.1, 0.13, 0.16), vec3(0.25, 0.32, 0.4), share.y * (0.5 + 0.5 * chance));
    colour += design == GLASS_OFFICE ? vec3(0.08, 0.15, 0.19) : vec3(0.0);
    float curtain = is_home && chance < 0.55 ? step(0.3 + 0.1 * (1.0 - share.y), abs(share.x - 0.5)) : 0.0;
    float blind = chance > 0.7 && design != GLASS_OFFICE ? step(1.45 - chance, share.y) : 0.0;
    vec3 cloth = vec3(0.5, 0.49, 0.45) * (1.0 + 0.12 * curtain * sin(share.x * 70.0));
    float drawn = max(curtain, blind);
    return Coat(vec4(mix(colour, cloth, 0.8 * drawn), 0.0), vec3(1.0, (0.7 + 0.3 * share.y) - 0.3 * drawn, -0.08));
}

void dress_wall(inout Coat coat, vec2 at, int design)
{
    if (design == CLASSICAL_FLATS) {
        lay(coat, band(at.y, 2.86, 3.0), tinted(1.1, 0.04));
        shade(coat, 0.22 * band(at.y, 2.8, 2.86));
    } else if (design == MODERN_FLATS || design == RIBBON_OFFICE) {
        shade(coat, 0.22 * max(rules(at.y, BAY_M, 0.04), rules(at.x + 1.5, BAY_M, 0.025)));
    } else if (design == GLASS_OFFICE) {
        coat = Coat(vec4(0.1, 0.14, 0.17, 0.38), vec3(0.6, 0.0, -0.08));
    } else if (design == SHED) {
        float rib = sin(at.x * radians(360.0) / 0.3);
        coat.colour *= 1.0 + 0.06 * rib;
        coat.traits.z = 0.012 * rib;
    }
}

void add_surround(inout Coat coat, vec2 at, vec3 opening, int design)
{
    vec2 folded = vec2(abs(at.x), at.y);
    if (design == RENDERED_HOUSE) {
        float shutter = box(folded, vec2(opening.x + 0.03, opening.y), vec2(opening.x + 0.5, opening.z));
        lay(coat, shutter, Coat(vec4(0.1, 0.17, 0.15, 0.22) * (1.0 - 0.4 * rules(at.y, 0.09375, 0.025)), vec3(0, 0, 0.03)));
    } else if (design == CLASSICAL_FLATS) {
        Coat moulding = Coat(vec4(0.42 * WHITE, 0.6), vec3(0.0, 0.0, 0.03));
        lay(coat, box(folded, vec2(-1.0, opening.y), opening.xz + 0.14), moulding);
        shade(coat, 0.3 * box(folded, vec2(-1.0, opening.z + 0.12), opening.xz + vec2(0.18, 0.17)));
        lay(coat, box(folded, vec2(-1.0, opening.z + 0.17), opening.xz + vec2(0.24, 0.26)), moulding);
    } else if (design <= BRICK_FLATS) {
        lay(coat, box(folded, vec2(-1.0, opening.z), opening.xz + vec2(0.1, 0.2)), Coat(vec4(0.6 * STONE, 0.35), vec3(0.0)));
    }
    if (design <= MODERN_FLATS) {
        float below = opening.y - 0.09 - at.y;
        shade(coat, band(at.x, -opening.x - 0.08, opening.x + 0.08) * step(0.0, below) *
                        (0.3 * exp(-below * 16.0) + 0.06 * exp(-below * 2.5)));
        lay(coat, box(folded, vec2(-1.0, opening.y - 0.09), vec2(opening.x + 0.1, opening.y)), painted(STONE, 0.05));
    }
}

// The wall's thickness shades the top and sides of an opening.
void add_reveal(inout Coat coat, vec2 at, vec3 opening)
{
    shade(coat, 0.5 * exp((at.y - opening.z) * 9.0) + 0.3 * exp((abs(at.x) - opening.x) * 22.0));
}

void add_window(inout Coat coat, vec2 at, int design, float chance)
{
    Window window = WINDOWS[design];
    vec3 opening = window.opening_m;
    vec2 low = vec2(-opening.x, opening.y), size = opening.xz - low;
    Coat inside = glazing((at - low) / size, chance, design);
    float bar_m = window.panes.y > 2.0 ? 0.028 : 0.055;
    float bars = max(rules(at.x - low.x, size.x / window.panes.x, bar_m), rules(at.y - low.y, size.y / window.panes.y, bar_m));
    lay(inside, max(bars, 1.0 - box(at, low + 0.06, opening.xz - 0.06)), painted(window.frame, -0.06));
    if (design != GLASS_OFFICE)
        add_reveal(inside, clamp(at, low, opening.xz), opening);
    add_surround(coat, at, opening, design);
    lay(coat, box(at, low, opening.xz), inside);
}

Coat door_leaf(vec2 at, int design, float row)
{
    if (design == SHED)
        return painted(vec3(0.52, 0.54, 0.55) * (1.0 - 0.3 * rules(at.y, 0.1875, 0.03)), -0.08);
    vec2 folded = vec2(abs(at.x), at.y);
    Coat glass = Coat(vec4(0.13, 0.17, 0.2, 0.0) * (0.8 + 0.25 * at.y), vec3(1.0, 0.9, -0.1));
    if (design >= MODERN_FLATS) {
        Coat leaf = painted(CHARCOAL, -0.08);
        lay(leaf, box(folded, vec2(0.06, 0.3), vec2(0.82, 2.1)) + box(folded, vec2(-1.0, 2.2), vec2(0.82, 2.48)), glass);
        lay(leaf, box(folded, vec2(0.1, 0.85), vec2(0.14, 1.45)), painted(vec3(0.75), -0.05));
        return leaf;
    }
    vec3 first = design == BRICK_HOUSE ? vec3(0.55, 0.1, 0.1) : vec3(0.1, 0.2, 0.42);
    vec3 second = design == BRICK_FLATS ? vec3(0.1, 0.3, 0.2) : vec3(0.33, 0.21, 0.13);
    Coat leaf = painted(mix(first, second, row), -0.1);
    shade(leaf, 0.28 * band(folded.x, 0.07, 0.36) * (band(at.y, 0.3, 0.9) + band(at.y, 1.15, 1.95)));
    lay(leaf, box(at, vec2(-0.13, 1.0), vec2(0.13, 1.06)), painted(vec3(0.8, 0.66, 0.3), -0.09));
    lay(leaf, 1.0 - box(folded, vec2(-1.0), vec2(0.47, 2.1)), painted(WHITE, -0.06));
    lay(leaf, box(folded, vec2(-1.0, 2.18), vec2(0.47, 2.48)), glass);
    return leaf;
}

void add_door(inout Coat coat, vec2 at, int design, float row)
{
    vec3 opening = vec3(design == SHED ? 1.25 : design >= MODERN_FLATS ? 0.9 : 0.57, 0.0, 2.56);
    vec2 low = vec2(-opening.x, -1.0);
    Coat leaf = door_leaf(at, design, row);
    add_reveal(leaf, clamp(at, low, opening.xz), opening);
    lay(coat, design <= CLASSICAL_FLATS ? box(at, low - 0.14, opening.xz + 0.16) : 0.0, painted(STONE * 1.1, 0.03));
    lay(coat, box(at, low, opening.xz), leaf);
    lay(coat, box(at, low - 0.1, vec2(opening.x + 0.1, 0.12)), painted(STONE * 0.8, 0.05));
}

void main()
{
    bool is_ground_floor = layer >= FIRST_DOOR_LAYER;
    int design = layer - (is_ground_floor ? FIRST_DOOR_LAYER : FIRST_STOREY_LAYER);
    vec2 in_tile = place_in_tile();
    vec2 bay = floor(in_tile / BAY_M);
    vec2 at = in_tile - bay * BAY_M - vec2(0.5 * BAY_M, 0.0);

    Coat coat = masonry(in_tile, design == BRICK_HOUSE || design == BRICK_FLATS);
    dress_wall(coat, at, design);
    if (is_ground_floor && bay.x == 0.0)
        add_door(coat, at, design, bay.y);
    else
        add_window(coat, at, design, fract(0.1 + 0.37 * bay.x + 0.73 * bay.y + 0.13 * float(design)));
    finish(coat);
}
