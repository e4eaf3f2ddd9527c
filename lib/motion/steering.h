/* From the driver's wheel to the front tyres, and the torque that comes back. */
#pragma once

#include "motion/wheel.h"

typedef struct steering {
    double hand_rad;        /* the driver's wheel */
    double hand_rate_rad_s; /* smoothed over a few steps, since a wheel reports in steps of its own */
    double road_wheel_rad;  /* of a wheel midway between the two */
    double wind_up;         /* how far the patches are twisted towards sliding, from -1 to 1 */
    double rolled_m;        /* the place along the road's texture */
    double jolt_nm;         /* what is left of a blow */
    double torque_nm;
    bool is_held; /* false until the first angle is known */
} steering;

void steering_turn(steering *self, const vehicle_spec *spec, const wheel *wheels, double steer_deg, double step_s);

/* A wheel's direction in the body's frame, with Ackermann's geometry. */
xy steering_direction(const steering *self, const wheel *wheels, wheel_place place);

/* Works out `torque_nm` from the forces that the wheels have just borne. */
void steering_feel(steering *self, const vehicle_spec *spec, const wheel *wheels, const chassis *body, double step_s);

/* A blow that changed the front axle's velocity by this much, in the body's frame. */
void steering_jolt(steering *self, xy velocity_change);
