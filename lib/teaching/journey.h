/* A route as one line, measured in metres from the start of its first lane. It never changes. */
#pragma once

#include "city/line.h"
#include "city/route.h"

typedef struct journey_leg {
    uint32_t lane, from_lane; /* they differ where it changes lanes */
    double start_m;
} journey_leg;

typedef struct journey {
    const city *town;
    ARRAY(journey_leg) legs; /* at least one */
    double length_m;
} journey;

/* `lanes` are as city_find_route gives them, and there is at least one. */
journey *journey_create(const city *town, const uint32_t *lanes, size_t count);
void journey_free(journey *self);

const journey_leg *journey_leg_at(const journey *self, double along_m);

/* 1 for a leg that changes to a lane on its left, -1 for the right, and else 0. */
int journey_change_of(const journey *self, const journey_leg *leg);

/* Adds the lanes from one place to another to a route. */
void journey_list_lanes(const journey *self, double from_m, double to_m, city_route *lanes);

/* Before its start and after its end, the line runs straight on. */
line_pose journey_pose_at(const journey *self, double along_m);

static inline const city_lane *journey_lane_of(const journey *self, const journey_leg *leg)
{
    return &self->town->lanes[leg->lane];
}

/* Where the line comes nearest to a point, between two places on it. */
line_foot journey_nearest(const journey *self, xy point, double from_m, double to_m);

/* Follows a car that was at `*along_m` a moment ago. False, with no change, when it has left the line or turned round.
 */
bool journey_follow(const journey *self, xy position, double heading_rad, double *along_m);
