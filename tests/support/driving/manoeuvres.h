/* The proving ground's standard manoeuvres, for the car's tests and its benchmark. */
#pragma once

#include "motion/vehicle.h"

enum {
    BUNDLED_CARS = 3,
    STEP_STEER_POINTS = 18
};

/* A bundled car on level asphalt at the origin, rolling east. */
vehicle proving_car(body_model model, gearbox_kind kind, double speed_m_s);

void proving_run(vehicle *car, const controls *input, const ground *land, double wetness, double duration_s);

/* Drives on level asphalt with the wheel at `steer_deg`, holding a speed with the throttle. */
typedef struct cruise {
    double speed_m_s, throttle;
} cruise;
void cruise_step(cruise *self, vehicle *car, double steer_deg);

/* An even slope that rises to the east. */
ground *proving_slope(double gradient, ground_surface surface);

/* Asphalt, with a pavement of the given height wherever y is above 0. */
ground *proving_kerb(double height_m);

typedef struct step_steer {
    body_model model;
    double speed_m_s, road_wheel_rad;
    double yaw_rate_rad_s, rise_s; /* the steady rate, and the time to 90% of it */
} step_steer;

/* The results of the CommonRoad 29-state multi-body model (Althoff et al., 2020a). */
const step_steer *step_steer_reference(int point);
step_steer measure_step_steer(const step_steer *asked);

/* The most that the car holds for a second, in g, as the wheel is slowly wound on at 72 km/h. */
double measure_cornering_limit(body_model model);

/* From the moment that the pedal is pressed. */
double measure_braking_m(vehicle car, const ground *land, double wetness);

/* ISO 3888-2, with the throttle released. Searches for a line as a test driver does over several runs, and returns the
 * body's least clearance from the cones on the best: negative if every run hit one. */
double measure_lane_change_m(body_model model, double speed_m_s, double enough_m);

/* A force-feedback wheel with no hands on it. */
typedef struct free_wheel {
    double inertia_kg_m2, friction_nm;
    int delay_ms;        /* from the torque's being worked out to its reaching the rim */
    double step_deg;     /* of its sensor */
    double released_deg; /* where it is let go */
} free_wheel;

/* Lets the wheel go, and returns how far it swings, from end to end, in the seventh and eighth seconds after. */
double measure_free_swing_deg(body_model model, double speed_m_s, const free_wheel *rim, double *rest_deg);
