/* What holds for a whole world: its light, its weather and its own clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    HOURS_PER_DAY = 24
};

typedef struct world_conditions {
    double hour;      /* local solar time, 0 to 24 */
    double rain, fog; /* 0 to 1 */
} world_conditions;

#define DEFAULT_CONDITIONS ((world_conditions){.hour = 11})

/* Whether a careful driver would have the headlamps on. */
static inline bool conditions_call_for_lamps(const world_conditions *self)
{
    const double dawn_hour = 6.5, dusk_hour = 17.5, poor_weather = 0.3;
    return self->hour < dawn_hour || self->hour > dusk_hour || self->rain > poor_weather || self->fog > poor_weather;
}

/* From the hub's time `t` on, the world's time runs from `world_t`, or stands there. */
typedef struct world_clock {
    double t, world_t;
    uint16_t attempt; /* counts rewinds, from 0 */
    bool is_paused;
    uint32_t
        stage; /* numbers a hub's lessons and free drives from 1, so that a late sample can be filed with its own */
} world_clock;

static inline double world_clock_at(const world_clock *self, double t)
{
    return self->is_paused ? self->world_t : self->world_t + (t - self->t);
}
