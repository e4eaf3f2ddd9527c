/* The causal surface S (Ryan and Sharkey): what is at x is drawn as it was at t - S(x).
 *
 * S is 0 at the viewer, and rises to 150% of the delay at each remote driver, on one compact radial basis function a
 * driver. It also rises to cover the hub's own delay everywhere, for traffic and signals. It has no kinks, in space or
 * in time. In TIME_CAUSAL it is flat near the viewer, its slope is bounded and its height is capped. In
 * TIME_CAUSAL_STRICT it has its full height at every driver, however near. In the other modes it is 0. */
#pragma once

#include "base/geometry.h"
#include "sync/time_mode.h"

#include <stdbool.h>
#include <stddef.h>

#define SURFACE_FLAT_M 15.0
#define SURFACE_SLOPE_S_M 0.005
#define SURFACE_CAP_S 0.6
#define SURFACE_DELAY_FACTOR 1.5

enum {
    SURFACE_MOST_DRIVERS = 512
};

typedef struct surface_bump {
    xy centre; /* the caller keeps this at where the driver is shown */
    double height_s, rise_rate;
    double wanted_s;
    bool has_driver; /* a bump outlasts its driver, sinking */
} surface_bump;

/* `(surface){.mode = MODE}` is a flat one. */
typedef struct surface {
    time_mode mode;
    xy viewer;
    double t;
    bool has_begun;
    double highest_s; /* S is nowhere above this */
    surface_bump hub; /* of endless radius */
    size_t bump_count;
    surface_bump bumps[SURFACE_MOST_DRIVERS];
} surface;

/* NULL when there is no room; that driver then has no bump. */
surface_bump *surface_add_driver(surface *self);
void surface_remove_driver(surface_bump *bump);

/* Delays are one way. The surface moves to the new height gradually, once it has begun to advance. */
void surface_set_delay(const surface *self, surface_bump *bump, double delay_s);
void surface_set_hub_delay(surface *self, double delay_s);

/* Moves the surface on to time `t`. */
void surface_advance(surface *self, xy viewer, double t);

double surface_at(const surface *self, xy place);
