/* The rows that travel and are stored as columns. Recordings depend on these for good: only ever add at the end. */
#pragma once

#include "protocol/entity_record.h"
#include "telemetry/columns.h"
#include "telemetry/sample.h"

/* Every time is kept to this. */
#define TIME_STEPS_PER_S 1e6

enum {
    MOST_SAMPLES_IN_BLOCK = 1000,
    MOST_POINTS_IN_BLOCK = 1 << 16,
};

/* One record of a moving thing as the hub had it, or the thing's going. */
typedef struct track_point {
    entity_record record; /* with the thing's colour, always */
    double age_s;         /* of the record, when the hub had it */
    double delay_s;       /* one way, between a driver and the hub */
    uint8_t model;
    bool is_driver, is_gone;
} track_point;

static inline double track_point_heard_t(const track_point *self)
{
    return self->record.state.t + self->age_s;
}

extern const row_format sample_format, track_format;

/* As it will be decoded. */
static inline double time_as_kept(double t)
{
    return (double)llrint(t * TIME_STEPS_PER_S) / TIME_STEPS_PER_S;
}
