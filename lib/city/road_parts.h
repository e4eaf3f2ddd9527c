/* What belongs to a road, but is kept in the city's other arrays. */
#pragma once

#include "city/city.h"

typedef struct crossing_run {
    const city_crossing *first, *end;
} crossing_run;

crossing_run crossings_of_road(const city *town, const city_road *road);

/* Whether the middle of one is within `reach_m` of that place along the road's line. */
bool road_has_crossing_near(const city *town, const city_road *road, double along_m, double reach_m);

/* At the end of its line, or at its start. */
const city_arm *arm_of_road(const city *town, const city_road *road, bool is_end);
