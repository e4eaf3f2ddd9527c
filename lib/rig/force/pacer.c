#include "force/pacer.h"

#include "base/geometry.h"

/* A send that was late by up to a tick does not put off the next, or the period would grow by a tick. */
#define CATCH_UP_S 0.001

bool pacer_step(pacer *self, double force, double input_s, double rate_hz, double now_s, force_order *order)
{
    if (input_s > self->newest_input_s && self->waiting_input_s == 0)
        self->waiting_input_s = input_s;
    self->newest_input_s = input_s;

    int16_t level = (int16_t)lround(clamp(force, -1, 1) * INT16_MAX);
    bool needs_renewal = level != 0 && now_s - self->last.ordered_s >= FORCE_RENEWAL_S;
    if (now_s < self->due_s || (level == self->last.level && !needs_renewal && self->waiting_input_s == 0))
        return false;

    self->due_s = fmax(self->due_s, now_s - CATCH_UP_S) + 1 / rate_hz;
    self->last = *order = (force_order){level, now_s, self->waiting_input_s};
    self->waiting_input_s = 0;
    return true;
}
