/* Where the wipers are, and which drops of rain they have not yet swept away. No OpenGL.
 * Places on the windscreen are in metres: x from the car's centre line towards the passenger, y up the glass. */
#pragma once

#include "base/geometry.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    WIPER_COUNT = 2,
    MOST_DROPS = 700
};

/* The zero value is parked. */
typedef struct wipers {
    double t;
    bool is_switched_on;
    double running_since_t, running_until_t; /* whole strokes, so that they never jump */
} wipers;

typedef struct drop {
    xy at;
    double radius_m, strength; /* 0 for one that is not there */
} drop;

void wipers_update(wipers *self, bool is_switched_on, double t);
xy wiper_pivot(size_t wiper);
double wipers_angle_rad(const wipers *self); /* up from x */

/* Each of the MOST_DROPS lands again and again, at a new place each time. */
drop wipers_drop(const wipers *self, size_t index);
