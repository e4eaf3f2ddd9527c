/* What other things do to a car: walls, bodies and ropes. Each station moves only its own car. Nothing here allocates,
 * and a body that is far away costs a few nanoseconds. */
#pragma once

#include "motion/blow.h"
#include "motion/road_user.h"
#include "motion/vehicle.h"

typedef struct contact {
    xy point;
    xy normal; /* from the other body into the first */
    double depth_m;
    double closing_m_s; /* negative when they are parting */
    xy impulse_n_s;     /* that would stop the closing, on the first body; the other is due the opposite */
} contact;

/* True, with `found` filled in, while two bodies are within `margin_m`. An absurd or distant body overlaps nothing. */
bool bodies_meet(const road_user *first, const road_user *other, double margin_m, contact *found);

/* The same for the own car, which is not moved. */
bool vehicle_meets(const vehicle *car, const road_user *other, contact *found);

/* Call it after vehicle_step, with `other` where it is now. The car takes the impulse, and its share of the overlap. */
bool vehicle_touch(vehicle *car, const road_user *other, contact *found);

/* A lasting contact with a car that answers only after `delay_s` each way. It is as firm as that delay allows. */
void vehicle_lean(vehicle *car, const contact *found, double delay_s);

/* The jolt reaches the steering torque at once. */
void vehicle_take_blow(vehicle *car, blow struck);

/* A force for one step, at `arm` from the centre of gravity, which the hands feel too. */
void vehicle_pull(vehicle *car, xy arm, xy force_n);

/* True, with `found` filled in, while a body overlaps a wall from its open side. */
bool body_meets_wall(const road_user *body, const ground_wall *wall, contact *found);

/* Keeps the car out of the ground's walls. vehicle_step calls it. */
void vehicle_touch_walls(vehicle *car, const ground *land);
