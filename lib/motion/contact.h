/* Keeps a car from passing through other bodies. Each station moves only its own car, by the share of the impulse that
 * the two masses give it. */
#pragma once

#include "motion/road_user.h"
#include "motion/vehicle.h"

typedef struct contact {
    uint32_t other_id;
    xy point;
    xy impulse_n_s; /* on the own car; the other body is due the opposite */
    double closing_m_s;
} contact;

/* Call it after vehicle_step, with `other` where it is now. True, with `found` filled in, while the two touch. The jolt
 * reaches the steering torque at once. Allocates nothing, and costs a few nanoseconds for a body that is far away. */
bool vehicle_touch(vehicle *car, const road_user *other, contact *found);

/* Keeps the car out of the ground's walls. vehicle_step calls it. */
void vehicle_touch_walls(vehicle *car, const ground *land);
