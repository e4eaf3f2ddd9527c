/* A station's reading of the hub's clock, as a plain value that any thread may keep. sync/clock_estimate.h makes it. */
#pragma once

#include "base/geometry.h"

typedef struct clock_line {
    double monotonic_s, t; /* one moment, on both clocks */
    double drift;          /* the hub's rate over ours, less 1 */
    double slew, slew_s;   /* a further rate, and for how long: this is how an error is worked off without a step */
} clock_line;

static inline double clock_line_t(const clock_line *self, double monotonic_s)
{
    double since_s = monotonic_s - self->monotonic_s;
    return self->t + since_s * (1 + self->drift) + self->slew * clamp(since_s, 0, self->slew_s);
}
