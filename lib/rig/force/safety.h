/* Turns any torque, from the car or from a peer, into a force that is safe to ask of a wheel's motor.
 * Pure logic on a plain value, whose zero is the starting state. Forces are shares of the motor's whole force. */
#pragma once

#include <stdbool.h>

#define SAFETY_FULL_TORQUE_NM 6.0 /* this torque, or any above it, gives the cap */
#define SAFETY_FADE_IN_S 1.5
#define SAFETY_RISE_S 0.04 /* the least time from nothing to the cap */

typedef struct force_limits {
    double cap;     /* from 0 to 1 */
    double weakest; /* the force that just moves the wheel: smaller ones are raised, so that they are felt */
} force_limits;

typedef enum force_cut {
    FORCE_NOT_CUT,
    FORCE_CUT_BY_RUNAWAY,
    FORCE_CUT_BY_OSCILLATION,
} force_cut;

typedef struct force_situation {
    double torque_nm; /* positive to the left; NaN counts as none */
    bool is_allowed;  /* false drops the force at once */
    bool has_motor;   /* the force moves a real wheel, whose angle follows */
    double wheel_deg; /* positive to the left */
    double speed_m_s; /* the car's */
    double lock_deg;  /* from the wheel's centre to its stop; default: a usual wheel's */
} force_situation;

/* The wheel's movement in one direction. */
typedef struct wheel_swing {
    double from_deg, to_deg, began_s;
    double peak_effort; /* the greatest share of the cap meanwhile */
    double work;        /* what the motor put in, in shares of the cap times degrees */
} wheel_swing;

typedef struct safety {
    double stepped_s, fade, force;
    force_cut cut; /* stays until safety_reset */

    bool knows_wheel;
    double wheel_deg;
    double runaway_deg; /* how far the wheel has outrun the quickest hands */
    double pinned_s;
    wheel_swing swing;
    double last_swing_deg;
    int quick_swings;
} safety;

/* Returns the force, positive to the left. After a gap in the calls, it fades in again. */
double safety_step(safety *self, const force_limits *limits, const force_situation *situation, double now_s);

/* Ends a cut. The force fades in. */
void safety_reset(safety *self);
