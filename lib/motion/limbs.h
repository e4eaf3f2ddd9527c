/* The driver model's hands and feet: from a wanted curve and acceleration to the wheel and the pedals, no faster than
 * a person moves them. */
#pragma once

#include "motion/vehicle.h"

typedef struct intent {
    double curvature_per_m;   /* of the rear axle's path, positive with the wheel to the left */
    double acceleration_m_s2; /* in the direction of travel */
    bool is_reversing;
    bool is_holding; /* come to rest, and stay there */
} intent;

typedef struct limbs {
    double steer_deg, steer_rate_deg_s;
    double throttle, brake;
    double acceleration_m_s2; /* the intent's, eased */
    double learned_m_s2;      /* what creep, drag and engine braking have been found to take */
} limbs;

/* One step of VEHICLE_STEP_S. Sets the wheel, the pedals and the gear buttons. */
controls limbs_move(limbs *self, const intent *wish, const vehicle *car);

/* The tightest curve that the car can drive. */
double limbs_lock_curvature(const vehicle *car);
