/* Estimates the hub's clock from round trips. It follows drift, and once ready it never steps or runs backwards.
 * The zero value is an empty estimate. Nothing here allocates. */
#pragma once

#include "protocol/clock_line.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    CLOCK_TRIPS_TO_BE_READY = 8,
    CLOCK_TRIPS_KEPT = 256,
};

typedef struct clock_trip {
    double sent_s, hub_t, received_s;
} clock_trip;

typedef struct clock_estimate {
    clock_trip trips[CLOCK_TRIPS_KEPT]; /* a ring */
    size_t trip_count;                  /* in all, since the hub's clock last broke with the estimate */
    bool is_ready;                      /* `line` may be used; true a few trips after the first */
    clock_line line;
    double uncertainty_s; /* of the line, if the link is symmetric: one standard error */
    double round_trip_s;  /* the median of the last few */
    double queued_s;      /* how much longer that is than the quickest */
} clock_estimate;

/* Takes one round trip: `sent_s` and `received_s` are on this machine's monotonic clock, and `hub_t` is the hub's
 * stamp. Trips may overlap. The new line meets the old one at `received_s`. An impossible trip is ignored. */
void clock_estimate_add(clock_estimate *self, double sent_s, double hub_t, double received_s);

/* How long to leave between asking the hub for the time and asking again, without waiting for the answer. It is short
 * at first, so that the estimate settles soon after joining, unless packets are queueing. */
double clock_estimate_interval_s(const clock_estimate *self);
