/* How far this station believes that a thing is from where the network still shows it, after touching it. */
#pragma once

#include "base/geometry.h"

#include <stdint.h>

typedef struct thing_shift {
    uint32_t id; /* 0 for none */
    xy offset;
    double turn_rad;
} thing_shift;

static inline void shift_ease(thing_shift *self, xy offset, double turn_rad, double share)
{
    self->offset = xy_mix(self->offset, offset, share);
    self->turn_rad = mix(self->turn_rad, turn_rad, share);
}
