/* Ways through the lane network. */
#pragma once

#include "base/array.h"
#include "base/random.h"
#include "city/city.h"

/* Lanes in the order of driving. Each follows on from the one before it or, after a lane change, lies beside it. */
typedef ARRAY(uint32_t) city_route;

typedef struct route_options {
    bool may_change_lanes;
    bool may_use_any_lane; /* also tight, private and bus lanes */
    bool keeps_first_lane; /* as a car must that is already some way along it */
} route_options;

/* The quickest route from the start of one lane to the end of another, replacing what `route` held. False when there
 * is none; there always is one between two LANE_CORE lanes. The caller frees the route with ARRAY_FREE. */
bool city_find_route(const city *self, uint32_t from, uint32_t to, route_options options, city_route *route);

/* Says whether a lane will do, when it begins this far from the first lane's start. */
typedef struct route_goal {
    bool (*accepts)(const void *context, uint32_t lane, double distance_m);
    const void *context;
} route_goal;

/* Likewise to whichever lane that the goal accepts is soonest reached. */
bool city_find_route_to_goal(const city *self, uint32_t from, route_goal goal, route_options options,
                             city_route *route);

/* How much somebody with no destination is drawn to a lane: more to bigger roads, and to going straight on. */
double city_lane_appeal(const city *self, const city_lane *lane);

/* A lane that follows on from `lane`, favouring bigger roads and going straight on. From a LANE_CORE lane it is always
 * another. CITY_NONE at the end of a lane that leads nowhere. Allocates nothing. */
uint32_t city_random_successor(const city *self, uint32_t lane, random_source *random);

/* The way that a driver must indicate before taking this lane: 1 left, -1 right, or 0. That is for a turn at a
 * junction, and for leaving a roundabout. */
int lane_signal_side(const city *self, const city_lane *lane);
