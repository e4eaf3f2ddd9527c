/* Finds which way a positive force turns a wheel, and the weakest force that moves it, with a gentle push each way.
 * Pure logic on a plain value. */
#pragma once

#include "rig/setup.h"

typedef enum probe_outcome {
    PROBE_RUNNING,
    PROBE_FOUND,
    PROBE_DID_NOT_MOVE,
    PROBE_UNCLEAR, /* it would not keep still, or went the same way twice: a hand is on it */
} probe_outcome;

typedef struct probe {
    double most_force, movement_deg;
    int pushes_done;
    bool is_pushing;
    double began_s, still_since_s, anchor_deg;
    double moved[2], moving_force[2];

    probe_outcome outcome;
    force_sign sign; /* once found, as is the next */
    double weakest;
} probe;

/* `step_deg` is the least movement that the wheel can report. */
probe probe_start(double most_force, double step_deg, double now_s);

/* Returns the force to send, in the device's own sign. It is 0 from the moment that the wheel moves. */
double probe_step(probe *self, double wheel_deg, double now_s);
