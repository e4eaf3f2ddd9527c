/* A car's figures, read from an INI file. docs/vehicles.md explains each key. */
#pragma once

#include "base/error.h"
#include "motion/body.h"

enum {
    MOST_GEARS = 8,
    TORQUE_POINTS = 8 /* evenly spaced, from standstill to the engine's limit */
};

typedef enum axle {
    AXLE_FRONT,
    AXLE_REAR,
    AXLE_COUNT,
} axle;

typedef struct axle_spec {
    double track_m;
    double spring_n_m, damper_n_s_m, roll_bar_n_m; /* each at one wheel */
    double brake_nm;                               /* at one wheel, with the pedal down */
    double drive_share;                            /* of the engine's torque */
    double grip, cornering_stiffness;              /* as multiples of the tyre's lateral figures */
} axle_spec;

/* Pacejka's coefficients for one direction. */
typedef struct tyre_curve {
    double shape, peak_friction, curvature;
    double stiffness; /* force per unit of load and of slip */
    double relaxation_m;
} tyre_curve;

typedef struct tyre_spec {
    double radius_m, inertia_kg_m2, rolling_resistance;
    double load_sensitivity; /* the share of friction that is lost when the load doubles */
    tyre_curve along, across;
} tyre_spec;

typedef struct engine_spec {
    double idle_rpm, limit_rpm, inertia_kg_m2;
    double torque_nm[TORQUE_POINTS];
    int torque_count;
} engine_spec;

typedef struct gearbox_spec {
    double ratios[MOST_GEARS], reverse_ratio, final_drive, clutch_nm;
    int gear_count;
} gearbox_spec;

typedef struct steering_spec {
    double ratio, lock_rad;
    double caster_trail_m, pneumatic_trail_m;
    double compliance_rad_per_g;   /* the front wheels give way by this much under cornering force */
    double assist, parking_assist; /* the share of the torque that power steering takes on */
} steering_spec;

typedef struct vehicle_spec {
    body_model body; /* gives the size, the axles' places and the look */
    double mass_kg, roll_inertia_kg_m2, pitch_inertia_kg_m2, yaw_inertia_kg_m2;
    double drag_area_m2, handbrake_nm;
    bool has_abs, has_traction_control;
    axle_spec axles[AXLE_COUNT];
    tyre_spec tyre;
    engine_spec engine;
    gearbox_spec gearbox;
    steering_spec steering;
} vehicle_spec;

/* `name` is a bundled car (hatchback, saloon, van) or the path of a file. */
bool vehicle_spec_load(vehicle_spec *self, const char *name, error *err);
