/* A car on four tyres. It is a plain value with no pointers, so a copy is a complete snapshot. Nothing here allocates,
 * blocks or reads a clock, and the same controls on the same ground give the same drive. */
#pragma once

#include "motion/engine.h"
#include "motion/motion_state.h"
#include "motion/steering.h"
#include "motion/vehicle_spec.h"

#define VEHICLE_STEP_S 0.001

typedef struct vehicle_options {
    gearbox_kind gearbox;
} vehicle_options;

/* For the instruments, the sound and the telemetry. */
typedef struct vehicle_readings {
    double speed_m_s; /* along the car; negative in reverse */
    double engine_rpm;
    double engine_load; /* from 0 on the overrun to 1 at full torque */
    int gear;           /* GEAR_REVERSE, GEAR_NEUTRAL, or from 1 up */
    double road_wheel_rad;
    double tyre_slip;   /* from 0 while the tyres grip to 1 in a full skid */
    double roughness;   /* of what the tyres roll on, from 0 to 1: for road noise and a game pad's rumble */
    double impact_m_s;  /* the change of velocity that walls and bodies caused in the last step */
    uint32_t wall_hits; /* so far; touches under 3 s apart count as one */
    uint32_t kerb_hits, stalls;
    int wheels_off_road;
    bool is_engine_running, is_automatic, is_abs_working, is_handbrake_on, are_wipers_on;
} vehicle_readings;

typedef struct vehicle {
    vehicle_spec spec;
    vehicle_options options;
    chassis body;
    wheel wheels[WHEEL_COUNT];
    steering steering;
    engine engine;
    gearbox gearbox;
    switches switches;
    controls input;        /* the last, within its ranges */
    double brake_pressure; /* follows the pedal, from 0 to 1 */
    bool is_parked;        /* the brakes are on, whatever the pedal says; for the owner to set and clear */
    double traction_share; /* of the throttle, that traction control lets through */
    double impact_m_s;
    double since_wall_s, since_kerb_s, since_abs_s;
    uint32_t wall_hits, kerb_hits;
} vehicle;

/* A car at rest at the origin, with its engine running. `options` may be NULL. */
void vehicle_init(vehicle *self, const vehicle_spec *spec, const vehicle_options *options);

/* Stands the car on the ground at the level of `place`, rolling at `speed_m_s` in a suitable gear. The switches and the
 * counts are kept. Here and below, a NULL ground is endless flat asphalt at height 0. */
void vehicle_place(vehicle *self, const ground *land, xyz place, double heading_rad, double speed_m_s);

/* Advances by VEHICLE_STEP_S. `wetness` runs from 0 (dry) to 1 (heavy rain). Controls that are out of range are
 * clamped, and those that are not numbers count as released. */
void vehicle_step(vehicle *self, const controls *input, const ground *land, double wetness);

/* The state, stamped with `t`. */
motion_state vehicle_motion(const vehicle *self, double t);

vehicle_readings vehicle_read(const vehicle *self);

/* The pedal that gives a share of the brakes' full torque. */
double vehicle_brake_pedal_for(double share);

/* What the driver's hands feel, in N m at the steering wheel, positive to the left. */
double vehicle_steering_torque(const vehicle *self);
