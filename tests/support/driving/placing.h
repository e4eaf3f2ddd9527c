/* Puts a vehicle of a given temperament at a given place among the traffic, for measuring. */
#pragma once

#include "traffic/traffic.h"

typedef struct traffic_placing {
    body_model model;
    uint32_t lane;
    double along_m, speed_m_s; /* of its front */
    double top_speed_m_s;      /* default: by its temperament and the limit */
    double time_gap_s;         /* default: by its temperament */
} traffic_placing;

/* Returns its index. The test fails where there is no room. */
size_t traffic_place(traffic *self, const traffic_placing *placing);
