/* A scenario's places, found in one city. */
#pragma once

#include "scenario/roadside.h"
#include "scenario/scenario.h"

/* Where a driver or an actor starts, and the way that it is to go. Distances are along `way`. */
typedef struct itinerary {
    bool has_start, has_route;
    city_place start;
    journey *way; /* NULL with no start or route, and for a start off the road with no route */
    double start_m, end_m;
    double end_left_m;     /* not 0 for one that ends parked */
    ARRAY(double) stops_m; /* the places of its route */
    ARRAY(xyz) footsteps;  /* the same, for one that walks */
} itinerary;

typedef struct plan plan;

/* Finds every place, and fails with the line of one that the city lacks. Both must outlive the plan. */
plan *plan_create(const scenario *script, const city *town, error *err);
void plan_free(plan *self);

/* Of the nth driver, from 0. Those beyond the scenario's seats take them again, further back. NULL with no seats. */
const itinerary *plan_seat(plan *self, unsigned position);
const json_t *plan_seat_entry(const plan *self, unsigned position);

const itinerary *plan_actor(const plan *self, size_t index);

/* Of a "place" in a trigger or an action. */
xyz plan_place(const plan *self, const json_t *place);
