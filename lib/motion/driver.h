/* The driver model. It works the same controls as a person: it roams or follows a route, keeps to limits, signals and
 * priorities, indicates, and keeps its distance. The same seed in the same world gives the same drive. */
#pragma once

#include "motion/road_user.h"
#include "motion/vehicle.h"

#include <stddef.h>

struct city;

typedef struct driver_view {
    double world_t; /* decides the signals */
    double wetness;
    bool is_dark; /* calls for headlamps */
    const road_user *others;
    size_t other_count;
} driver_view;

typedef struct driver_options {
    uint64_t seed;
    double top_speed_m_s; /* default: the road's limit */
} driver_options;

typedef struct driver driver;

/* The city must outlive the driver. It roams until it is given a route. */
driver *driver_create(const struct city *town, const driver_options *options);
void driver_free(driver *self);

/* Drives along `lanes`, as city_find_route gives them, and stops at their end. They must last until the next call. A
 * count of 0 sets it roaming again, and so does a recovery that takes the car off the route. */
void driver_follow(driver *self, const uint32_t *lanes, size_t count);

/* After driver_follow: it stops with its nose just short of `along_m` on the last lane, and this far to the left. */
void driver_finish_at(driver *self, double along_m, double left_m);

/* It keeps to at most this speed, as a driver does who is told to. At 0 it waits, and INFINITY lifts it. */
void driver_advise(driver *self, double speed_m_s);

/* The controls for the car's next step; call it once for each. The car must have an automatic gearbox. It finds the
 * road afresh when the car has been placed elsewhere. Where it cannot free the car by reversing, it presses
 * BUTTON_RECOVER, and the caller answers with vehicle_recover. Allocates nothing. */
controls driver_step(driver *self, const vehicle *car, const driver_view *view);
