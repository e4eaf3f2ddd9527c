/* Occlusion culling for streets. For each column of a view and each band of distance, it keeps the steepest line of
 * sight that buildings nearer than that block. All beneath that line is taken to be hidden, by the building or by the
 * ground that it stands on, so it does not hold for what is in a tunnel. Pure logic. */
#pragma once

#include "view/lens.h"

#include <stdbool.h>

enum {
    HORIZON_COLUMNS = 512,
    HORIZON_BANDS = 32, /* four to each doubling of the distance, from 4 m */
};

typedef struct horizon {
    xyz eye;
    xy forward;          /* level */
    float first_tangent; /* of column 0's angle to the left of forward */
    float columns_a_tangent;
    float slopes[HORIZON_BANDS][HORIZON_COLUMNS];
} horizon;

/* False when the lens looks too steeply up or down for a horizon to serve. */
bool horizon_begin(horizon *self, const lens *seen_through);

/* An upright solid on the ground, with four corners anticlockwise. */
void horizon_add(horizon *self, const xy corners[4], double top_m);

/* Call between the last horizon_add and the first horizon_hides. */
void horizon_finish(horizon *self);

bool horizon_hides(const horizon *self, xyz low, xyz high);
