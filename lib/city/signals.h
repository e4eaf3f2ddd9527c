/* What the traffic signals show: a pure function of the world's time, so every station sees the same. */
#pragma once

#include "city/city.h"

typedef enum signal_aspect {
    SIGNAL_RED,
    SIGNAL_RED_AMBER, /* about to be green, in the styles that show it; still means stop */
    SIGNAL_GREEN,
    SIGNAL_AMBER, /* for pedestrians: finish crossing */
} signal_aspect;

typedef struct signal_state {
    signal_aspect aspect;
    double remaining_s; /* until the aspect changes */
} signal_state;

signal_state city_signal_at(const city *self, uint32_t signal_group, double world_s);
