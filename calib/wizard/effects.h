/* Torques to try a wheel with. Like the car's, each is worked out here and sent as one constant force, through the
 * same safety limits. Pure logic on a plain value, whose zero is the starting state. */
#pragma once

#include "rig/setup.h"

typedef enum effect {
    EFFECT_NONE,
    EFFECT_LEFT,
    EFFECT_RIGHT,
    EFFECT_SPRING,
    EFFECT_DAMPER,
    EFFECT_END_STOPS,
    EFFECT_ROAD,
    EFFECT_KERB,
    EFFECT_COUNT,
} effect;

/* Such as "end-stops", in the enum's order and ending in NULL. */
extern const char *const effect_names[];

typedef struct effect_player {
    safety safety;
    double played_s, smooth_deg;
} effect_player;

/* Returns the force for the wheel of `setup`, positive to the left. `states` is as for wiring_read. */
double effect_play(effect_player *self, effect chosen, const rig_setup *setup, const device_state *const *states,
                   double now_s);
