/* What the colours of a sheet's mosaic mean: a cover, and the structure that carries it. */
#pragma once

#include "site/site.h"

typedef enum cover {
    COVER_NONE, /* the sheet has a hole here */
    COVER_GRASS,
    COVER_LAWN,
    COVER_FIELD,
    COVER_WOOD,
    COVER_SAND,
    COVER_BALLAST,
    COVER_PAVED,
    COVER_WATER,
    COVER_RIVER_BED, /* dry land under a low bridge */
    COVER_GRAVEL,
    COVER_SETTS,
    COVER_ASPHALT,
    COVER_COUNT
} cover;

/* Off the ground, two of the ground's layers have other uses. What they cover is paved, unless it is road. */
#define LAYER_BRIDGE LAYER_YARD
#define LAYER_TUNNEL LAYER_FIELD

enum {
    COLOURS_PER_STRUCTURE = 16
};

static inline cover cover_in(uint8_t colour)
{
    return colour == MOSAIC_OUTSIDE ? COVER_NONE : (cover)(colour % COLOURS_PER_STRUCTURE);
}

static inline structure structure_in(uint8_t colour)
{
    return (structure)(colour / COLOURS_PER_STRUCTURE);
}

static inline bool cover_is_road(cover kind)
{
    return kind >= COVER_GRAVEL;
}

static inline bool cover_is_sunken(cover kind)
{
    return kind == COVER_WATER || kind == COVER_RIVER_BED;
}

/* For mosaic_resolve. */
uint8_t ground_colour_of(unsigned layers);
uint8_t deck_colour_of(unsigned layers);

finish cover_finish(cover kind);

/* Above the sheet's height. Soft ground rises to meet a pavement. */
double cover_rise_m(cover kind, bool is_by_pavement, int level);
