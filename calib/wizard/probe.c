#include "wizard/probe.h"

#include <math.h>

/* The push grows by a constant factor, so that it finds a direct drive's 1% as exactly as a gear drive's 15%. */
#define FIRST_FORCE 0.003
#define GROWTH_S 0.8
#define LAG_ALLOWANCE 0.8 /* the push grows on while the wheel gathers way */

#define LEAST_MOVEMENT_DEG 2.0
#define LEAST_MOVEMENT_STEPS 2.5
#define STILL_S 0.5
#define LONGEST_SETTLING_S 5.0

probe probe_start(double most_force, double step_deg, double now_s)
{
    return (probe){.most_force = most_force,
                   .movement_deg = fmax(LEAST_MOVEMENT_DEG, LEAST_MOVEMENT_STEPS * step_deg),
                   .began_s = now_s,
                   .still_since_s = now_s};
}

static void wait_for_stillness(probe *self, double wheel_deg, double now_s)
{
    if (fabs(wheel_deg - self->anchor_deg) > self->movement_deg / 2) {
        self->anchor_deg = wheel_deg;
        self->still_since_s = now_s;
    }
    if (now_s - self->still_since_s >= STILL_S) {
        self->is_pushing = true;
        self->anchor_deg = wheel_deg;
        self->began_s = now_s;
    } else if (now_s - self->began_s > LONGEST_SETTLING_S) {
        self->outcome = PROBE_UNCLEAR;
    }
}

static void conclude(probe *self)
{
    self->outcome = self->moved[0] * self->moved[1] < 0 ? PROBE_FOUND : PROBE_UNCLEAR;
    self->sign = self->moved[0] > 0 ? FORCE_SIGN_LEFT : FORCE_SIGN_RIGHT;
    self->weakest = LAG_ALLOWANCE * fmin(self->moving_force[0], self->moving_force[1]);
}

static double push(probe *self, double wheel_deg, double now_s)
{
    double force = FIRST_FORCE * exp((now_s - self->began_s) / GROWTH_S);
    if (fabs(wheel_deg - self->anchor_deg) >= self->movement_deg) {
        self->moved[self->pushes_done] = wheel_deg - self->anchor_deg;
        self->moving_force[self->pushes_done] = fmin(force, self->most_force);
        self->is_pushing = false;
        self->began_s = self->still_since_s = now_s;
        if (++self->pushes_done == 2)
            conclude(self);
        return 0;
    }
    /* The strongest push is held while it would have doubled. */
    if (force > 2 * self->most_force) {
        self->outcome = PROBE_DID_NOT_MOVE;
        return 0;
    }
    return (self->pushes_done == 0 ? 1 : -1) * fmin(force, self->most_force);
}

double probe_step(probe *self, double wheel_deg, double now_s)
{
    if (self->outcome != PROBE_RUNNING)
        return 0;
    if (self->is_pushing)
        return push(self, wheel_deg, now_s);
    wait_for_stillness(self, wheel_deg, now_s);
    return 0;
}
