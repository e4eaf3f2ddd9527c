/* Which sectors a city needs, and what lies in or near each. Once made, any number of threads may read it. */
#pragma once

#include "city/scenery.h"
#include "survey/coast.h"
#include "survey/features.h"
#include "survey/pieces.h"

#define ROAD_REACH_M 20.0 /* a sector lists the pieces of road that come this near to it */

typedef ARRAY(uint32_t) index_list;

/* The land of one sector. */
typedef struct plot {
    int32_t column, row;
    index_list pieces, features, junctions;
    double built_share;   /* how much of it buildings cover */
    bool is_inland[2][2]; /* for each corner, by row and column: all four squares there are sectors */
} plot;

typedef struct survey {
    const city *town;
    const osm_map *map;
    const terrain *land;
    piece_set pieces;
    feature_list features;
    sea_rings sea;
    ARRAY(plot) plots; /* by row, then by column */
    double plain_z_m;
    size_t building_count;
} survey;

void survey_make(survey *self, const city *town, const osm_map *map, const terrain *land);
void survey_free(survey *self);

/* NULL where there is none. */
const plot *survey_plot_at(const survey *self, xy point);

static inline plan_box plot_box(const plot *self)
{
    xy origin = {self->column * SECTOR_SIZE_M, self->row * SECTOR_SIZE_M};
    return (plan_box){origin, xy_add(origin, (xy){SECTOR_SIZE_M, SECTOR_SIZE_M})};
}

/* Every point belongs to just one square. */
static inline bool plot_holds(const plot *self, xy point)
{
    return scenery_square_of(point.x) == self->column && scenery_square_of(point.y) == self->row;
}

/* The terrain, eased down to the plain over the outermost sectors. */
double plot_natural_height(const plot *self, const survey *all, xy point);
