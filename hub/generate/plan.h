/* The grid that a town is laid out on, and what stands where. Lines are numbered outwards from 0 at the centre, and
 * a block has the numbers of its south-west corner. */
#pragma once

#include "base/random.h"
#include "generate/pen.h"

typedef enum compass {
    EAST,
    NORTH,
    WEST,
    SOUTH,
    COMPASS_POINTS
} compass;

typedef struct grid_place {
    int column, row;
} grid_place;

/* The nodes at which roads meet a crossing from each side: four times the same one, but for a roundabout. */
typedef struct plan_crossing {
    int64_t nodes[COMPASS_POINTS];
    xy centre;
    double radius_m;
} plan_crossing;

enum {
    CENTRE_LINES = 2, /* the town centre reaches this many lines from the middle */
    ARTERY_EVERY = 4, /* lines */
    RIVER_COLUMN = 2, /* of blocks */
};

#define BLOCK_M 115.0 /* from one line to the next, on average */
#define SCHOOL_BLOCK ((grid_place){-3, 1})
#define CAR_PARK_BLOCK ((grid_place){1, -2})
#define PARK_BLOCK ((grid_place){-2, -1})

typedef struct town_plan {
    map_pen *pen;
    random_source random;
    uint64_t seed;
    int reach; /* the outermost lines are -reach and reach */
    bool drives_on_left;
    plan_crossing *crossings;
    int64_t car_park_gates[2]; /* nodes of the streets south and north of it */
} town_plan;

typedef enum speed_zone {
    ZONE_SLOW,
    ZONE_TOWN,
    ZONE_COUNTRY,
    ZONE_MOTORWAY
} speed_zone;

xy compass_direction(compass point);
compass compass_opposite(compass point);
bool grid_is_same(grid_place a, grid_place b);
int grid_distance(grid_place place); /* from the centre, in lines */

xy plan_point(const town_plan *self, grid_place place);
plan_crossing *plan_crossing_at(const town_plan *self, grid_place place);
xy plan_crossing_mouth(const plan_crossing *crossing, compass side);
bool plan_is_artery(const town_plan *self, int line);
bool plan_has_roundabout(const town_plan *self, grid_place place);

/* The limit as a map of that side's country would give it. */
const char *plan_limit(const town_plan *self, speed_zone zone);

/* Draws a ring, which runs the way that the driving side asks. */
plan_crossing plan_roundabout(const town_plan *self, xy centre, double radius_m, const char *tags);
plan_crossing plan_plain_crossing(const town_plan *self, xy centre, const char *tags);
