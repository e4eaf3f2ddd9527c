/* The ground as one wheel feels it. A round tyre does not jump up a kerb: it climbs a short ramp, which pushes it back.
 * The ramp is fixed to the kerb, so the climb costs the energy that it should. */
#pragma once

#include "city/ground.h"

typedef struct footing {
    xy place;
    ground_point ground; /* the true surface there */
    double height_m;     /* where the tyre's bottom is, with the ramp */
    xy slope;            /* of that height */

    double step_m;     /* from the surface to the top or foot of the ramp; 0 when there is none */
    xy step_way;       /* a unit vector, square across the edge */
    double across_m;   /* how far past the edge the wheel is */
    bool has_met_kerb; /* in the last move */
} footing;

/* A NULL ground is level asphalt at height 0. */
ground_point footing_probe(const ground *land, xyz near);

void footing_reset(footing *self, const ground *land, xyz near);
void footing_move(footing *self, const ground *land, xyz hub, double radius_m);

typedef struct surface_traits {
    double friction;           /* as a multiple of dry asphalt's */
    double wet_loss;           /* the share of that which heavy rain takes at a walking pace */
    double rolling_resistance; /* beyond the tyre's own */
    double roughness;          /* from 0 to 1 */
    double grain_m;            /* the length of its bumps */
} surface_traits;

const surface_traits *surface_traits_of(ground_surface surface);
double surface_friction(ground_surface surface, double wetness, double speed_m_s);
