#include "surfaces/cover.h"

#define WATER_DEPTH_M 1.0

static const cover layer_covers[MOSAIC_LAYERS] = {
    [LAYER_YARD] = COVER_PAVED,
    [LAYER_FIELD] = COVER_FIELD,
    [LAYER_LAWN] = COVER_LAWN,
    [LAYER_WOOD] = COVER_WOOD,
    [LAYER_SAND] = COVER_SAND,
    [LAYER_WATER] = COVER_WATER,
    [LAYER_BALLAST] = COVER_BALLAST,
    [LAYER_PATH] = COVER_PAVED,
    [LAYER_PARKING] = COVER_ASPHALT,
    [LAYER_PAVEMENT] = COVER_PAVED,
    [LAYER_UNDER_BRIDGE] = COVER_RIVER_BED,
    [LAYER_HOLE] = COVER_NONE,
    [LAYER_CUTTING] = COVER_NONE,
    [LAYER_GRAVEL] = COVER_GRAVEL,
    [LAYER_SETTS] = COVER_SETTS,
    [LAYER_ASPHALT] = COVER_ASPHALT,
};

static const finish finishes[COVER_COUNT] = {
    [COVER_GRASS] = {MATERIAL_GRASS, {96, 124, 66}, 0},      [COVER_LAWN] = {MATERIAL_GRASS, {92, 132, 62}, 0},
    [COVER_FIELD] = {MATERIAL_GRASS, {128, 142, 74}, 0},     [COVER_WOOD] = {MATERIAL_GRASS, {68, 92, 50}, 0},
    [COVER_SAND] = {MATERIAL_SOIL, {172, 156, 122}, 0},      [COVER_BALLAST] = {MATERIAL_GRAVEL, {116, 108, 100}, 0},
    [COVER_PAVED] = {MATERIAL_PAVEMENT, {156, 152, 145}, 0}, [COVER_WATER] = {MATERIAL_WATER, {52, 84, 104}, 0},
    [COVER_RIVER_BED] = {MATERIAL_SOIL, {84, 76, 62}, 0},    [COVER_GRAVEL] = {MATERIAL_GRAVEL, {146, 136, 118}, 0},
    [COVER_SETTS] = {MATERIAL_SETTS, {108, 104, 100}, 0},    [COVER_ASPHALT] = {MATERIAL_ASPHALT, {78, 79, 83}, 0},
};

static bool has_layer(unsigned layers, ground_layer layer)
{
    return layers >> layer & 1;
}

static ground_layer top_layer(unsigned layers)
{
    return (ground_layer)g_bit_nth_msf(layers, MOSAIC_LAYERS);
}

static uint8_t colour_of(cover kind, structure carried)
{
    return (uint8_t)(kind + COLOURS_PER_STRUCTURE * carried);
}

uint8_t ground_colour_of(unsigned layers)
{
    if (layers == 0)
        return COVER_GRASS;
    cover kind = layer_covers[top_layer(layers)];
    if (kind == COVER_RIVER_BED && has_layer(layers, LAYER_WATER))
        return COVER_WATER;
    return colour_of(kind, cover_is_road(kind) && has_layer(layers, LAYER_CUTTING) ? ON_BRIDGE : ON_GROUND);
}

uint8_t deck_colour_of(unsigned layers)
{
    if (has_layer(layers, LAYER_BRIDGE) || has_layer(layers, LAYER_TUNNEL))
        layers |= 1U << LAYER_PAVEMENT;
    if (layers >> LAYER_PAVEMENT == 0 || layer_covers[top_layer(layers)] == COVER_NONE)
        return COVER_NONE;
    structure carried = has_layer(layers, LAYER_BRIDGE) ? ON_BRIDGE : ON_WALLS;
    return colour_of(layer_covers[top_layer(layers)], has_layer(layers, LAYER_TUNNEL) ? IN_TUNNEL : carried);
}

finish cover_finish(cover kind)
{
    return finishes[kind];
}

double cover_rise_m(cover kind, bool is_by_pavement, int level)
{
    if (cover_is_sunken(kind))
        return -WATER_DEPTH_M;
    return level == 0 && is_by_pavement && !cover_is_road(kind) ? KERB_HEIGHT_M : 0;
}
