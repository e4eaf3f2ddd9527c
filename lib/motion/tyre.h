/* A tyre's force from Pacejka's formula under combined slip. The slips are states of the carcass that relax with the
 * distance rolled, so the same equations make a spring at rest and a Pacejka tyre at speed. */
#pragma once

#include "base/geometry.h"
#include "motion/vehicle_spec.h"

/* Vectors are in the wheel's frame: x ahead, y to the left. */
typedef struct tyre_duty {
    xy velocity;      /* of the hub over the ground */
    double tread_m_s; /* spin times radius */
    double load_n;
    double friction; /* as a multiple of the tyre's peak on dry asphalt */
    double side_grip, side_stiffness;
} tyre_duty;

typedef struct tyre {
    xy slip; /* the slip ratio and the tangent of the slip angle, signed as the forces that they make */
    xy force_n;
    double saturation;    /* about 1 at the peak of the force, and more in a skid */
    double damping_n_s_m; /* how steeply the force ahead rises with the tread's speed within one step */
} tyre;

void tyre_step(tyre *self, const tyre_spec *spec, const tyre_duty *duty, double step_s);

/* The steady force at a given slip, and how saturated the tyre is there. */
xy tyre_force(const tyre_spec *spec, const tyre_duty *duty, xy slip, double *saturation);
