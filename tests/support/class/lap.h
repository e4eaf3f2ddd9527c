/* A car that laps a circle while it speeds up and slows down: motion in closed form that no ghost predicts exactly. */
#pragma once

#include "motion/motion_state.h"

typedef struct lap {
    xy centre;
    double radius_m;  /* 0 stands still at the centre */
    double speed_m_s; /* the mean; it swings by a third */
    double phase_s;   /* how far it had come at time 0 */
} lap;

motion_state lap_state_at(const lap *self, double t);
