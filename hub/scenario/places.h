/* Finds a scenario's places in a city. Private to this folder. */
#pragma once

#include "scenario/roadside.h"
#include "scenario/scenario.h"

/* A way being laid through places, one after another. The zero value, with the first two set, has none yet. */
typedef struct trail {
    const scenario *script;
    const city *town;
    city_route lanes;
    double along_m; /* of the newest place, on the last lane */
} trail;

/* Starts at a place. One that is to be found is the nearest by road to where drivers start. */
bool trail_begin(trail *self, const json_t *place, error *err);
bool trail_begin_near(trail *self, city_place place);

bool trail_go_to(trail *self, const json_t *place, error *err);

/* For a place given by coordinates. False for any other. */
bool place_coordinates(const city *town, const json_t *place, city_place *found);
