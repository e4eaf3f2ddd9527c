/* One corner of the car: its spring and damper, its brake, and the wheel on its tyre. */
#pragma once

#include "motion/chassis.h"
#include "motion/footing.h"
#include "motion/tyre.h"

typedef enum wheel_place {
    WHEEL_FRONT_LEFT,
    WHEEL_FRONT_RIGHT,
    WHEEL_REAR_LEFT,
    WHEEL_REAR_RIGHT,
    WHEEL_COUNT,
} wheel_place;

typedef struct wheel {
    axle axle;
    xyz mount; /* where it touches level ground at rest, in the body's frame */
    double static_load_n;
    xyz arm;              /* the mount now, from the centre of gravity, in the world's frame */
    double compression_m; /* from rest */
    double spin_rad_s;
    double abs_limit; /* the most of the pedal that reaches the brake */
    double flatness;  /* from 0 for a sound tyre to 1 for a burst one */
    footing footing;
    tyre_duty duty;
    tyre tyre;
} wheel;

/* Sets where the wheel is on the car and what it carries, and clears the rest. */
void wheel_fit(wheel *self, const vehicle_spec *spec, wheel_place place);

void wheel_find_ground(wheel *self, const vehicle_spec *spec, const chassis *body, const ground *land);

/* Adds the ground's force on this wheel to `load`. `opposite` is the other wheel of the axle, and `steer` the wheel's
 * direction in the body's frame. */
void wheel_bear(wheel *self, const wheel *opposite, const vehicle_spec *spec, const chassis *body, xy steer,
                double wetness, double step_s, wrench *load);

/* The spin that an impulse of 1 N m s gives it. */
double wheel_mobility(const wheel *self, const tyre_spec *spec, double step_s);

void wheel_drive(wheel *self, const tyre_spec *spec, double torque_nm, double step_s);
void wheel_brake(wheel *self, const vehicle_spec *spec, double pedal, double handbrake, double step_s);
