/* Which lane is here? Nothing here allocates or locks, so the control thread may ask. */
#pragma once

#include "city/line.h"

typedef struct lane_query {
    xyz at;             /* a lane more than a few metres above or below is a poor match */
    xy forward;         /* a unit vector, to prefer lanes that run this way; zero for no preference */
    double reach_m;     /* default: 20 */
    uint32_t required;  /* lane flags, such as LANE_CORE */
    bool is_roads_only; /* leave movements out */
} lane_query;

typedef struct lane_match {
    uint32_t lane; /* CITY_NONE when none is in reach */
    line_foot foot;
} lane_match;

lane_match city_nearest_lane(const city *self, const lane_query *query);

/* For whoever makes a city; city_open and city_close call them. */
lane_index *lane_index_create(const city *town);
void lane_index_free(lane_index *self);
