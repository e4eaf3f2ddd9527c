/* Which lane the driver model takes up when it finds itself somewhere new. */
#pragma once

#include "city/lookup.h"
#include "motion/course.h"
#include "motion/vehicle.h"

#define NEAR_LANE_M 8.0 /* further than this from its lane, a car is off the road */

/* On the ground, midway between the rear wheels. */
xyz whereabouts_rear_axle(const vehicle *car);

/* The best of the route's next few lanes from `route_index`, which is moved on to it. */
lane_match whereabouts_on_route(const course *way, const vehicle *car, size_t *route_index);

/* CITY_NONE when the car is kilometres from any road. */
lane_match whereabouts_to_roam(const city *town, const vehicle *car);
