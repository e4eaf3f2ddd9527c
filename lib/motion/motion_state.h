/* Where a moving thing is at one moment, and what others can see of it. */
#pragma once

#include "base/geometry.h"

#include <stdint.h>

typedef enum lamp {
    LAMP_BRAKE = 1 << 0,
    LAMP_LEFT = 1 << 1, /* the indicator is switched on; whoever draws it makes it blink */
    LAMP_RIGHT = 1 << 2,
    LAMP_HEAD = 1 << 3,
    LAMP_REVERSE = 1 << 4,
    LAMP_HORN = 1 << 5,
    LAMP_BEACON = 1 << 6, /* blue lights and a siren */
} lamp;

typedef struct motion_state {
    double t;        /* seconds on the hub's clock */
    xyz position;    /* of the centre of gravity */
    xyz velocity;    /* in the world's frame */
    xy acceleration; /* in the world's frame */
    double heading_rad, yaw_rate_rad_s;
    double pitch_rad; /* positive with the nose up */
    double roll_rad;  /* positive with the left side up */
    uint8_t lamps;
} motion_state;

/* For a move to the left if positive, and to the right if negative. */
static inline uint8_t indicator_lamp(double leftwards)
{
    return leftwards > 0 ? LAMP_LEFT : leftwards < 0 ? LAMP_RIGHT : 0;
}

static inline void motion_stand_still(motion_state *self)
{
    self->velocity = (xyz){0};
    self->acceleration = (xy){0};
    self->yaw_rate_rad_s = 0;
}
