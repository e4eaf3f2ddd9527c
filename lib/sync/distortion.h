/* A long thing under the causal surface. Each part of it is drawn at its own place's moment, so it bends, and its
 * colour varies along it. */
#pragma once

#include "sync/history.h"
#include "sync/shown.h"
#include "sync/surface.h"

enum {
    DISTORTION_MOST_SLICES = 96
};

typedef struct long_thing {
    const history *past; /* not empty */
    body_model model;
} long_thing;

/* True for things so long that they are drawn bent. */
bool distortion_applies_to(body_model model);

/* The true bent shape at the surface's time: the cross-section `ahead_m` in front of the thing's centre. */
shown_slice distortion_slice_at(const long_thing *thing, const surface *lags, double ahead_m);

/* Writes slices from tail to nose, and returns how many: no more than it takes for the straight lines between them,
 * and each change of colour, to be within `bound_m` of the true shape. Allocates nothing. */
size_t distortion_slice(const long_thing *thing, const surface *lags, double bound_m,
                        shown_slice slices[DISTORTION_MOST_SLICES]);
