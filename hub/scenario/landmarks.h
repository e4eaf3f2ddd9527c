/* The kinds of place that a scenario can "find" in any city. Private to this folder. */
#pragma once

#include "city/city.h"

typedef struct landmark {
    const char *name;
    bool (*is_at)(const city *town, const city_lane *lane);
    const char *otherwise; /* what will do in a city that has none, or NULL */
} landmark;

/* NULL for an unknown name. */
const landmark *landmark_named(const char *name);

/* Whether a car can get there and away again, and it is one of that kind. */
bool landmark_is_on(const landmark *self, const city *town, uint32_t lane);

/* Where on that lane it is. */
double landmark_along_m(const landmark *self, const city *town, uint32_t lane);
