/* What a lesson does to the own car: it gives the autopilot its route and pace, holds the car, and bursts a tyre.
 * A plain value, empty when zero. Nothing here allocates. */
#pragma once

#include "motion/driver.h"
#include "teaching/briefing.h"

typedef struct obedience {
    briefing briefing;
    uint32_t presses; /* of the response button */
    double pressed_t;
    bool is_pressed;
} obedience;

/* `autopilot` may be NULL, here and below. */
void obedience_take(obedience *self, const city *town, const small_note *order, driver *autopilot);

/* Before each step of the car. */
void obedience_step(obedience *self, vehicle *car, driver *autopilot, const controls *person, double t, double world_t);

static inline bool obedience_holds_car(const obedience *self)
{
    return self->briefing.duties.is_held || self->briefing.duties.is_at_barrier;
}
