/* The hub's clock. It runs on through a suspend, as the stations' do, and through a restart that left stations behind,
 * so that they and any newcomers agree. The wall clock plays no part. Private to this folder. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The zero value keeps nothing. */
typedef struct timekeeper {
    double zero_s; /* when the hub's clock read 0, on CLOCK_BOOTTIME */
    char *path;    /* where that is kept, or NULL */
} timekeeper;

/* Keeps the clock for the next hub on this port. True when it goes on from the last one's. */
bool timekeeper_resume(timekeeper *self, uint16_t port);
void timekeeper_start_from_zero(timekeeper *self);
void timekeeper_end(timekeeper *self, bool has_stations);

double timekeeper_t(const timekeeper *self);
void timekeeper_skip(timekeeper *self, double duration_s);
