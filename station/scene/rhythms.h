/* The beats that the picture and the sound must both keep, as pure functions of time. */
#pragma once

#include "base/geometry.h"

#include <stdbool.h>

#define INDICATOR_PERIOD_S 0.72 /* 83 flashes a minute */
#define INDICATOR_LIT_SHARE 0.55
#define WIPER_PERIOD_S 1.5

static inline bool indicator_is_lit(double t)
{
    return t / INDICATOR_PERIOD_S - floor(t / INDICATOR_PERIOD_S) < INDICATOR_LIT_SHARE;
}

/* From 0 when parked to 1 at the far end of the stroke, for wipers that are running. */
static inline double wiper_reach(double t)
{
    return (1 - cos(2 * M_PI * t / WIPER_PERIOD_S)) / 2;
}
