/* One seeded session of a hub's logic, its recorder and a few stations, with delay, loss, partitions, sleeping stations
 * and restarts of the hub. It fails the test unless, once all is calm again, the stations agree and every sample that
 * was acknowledged is in a recording. */
#pragma once

#include <stdint.h>

typedef struct ordeal_tally {
    uint64_t partitions, sleeps, restarts, acknowledged_samples;
} ordeal_tally;

/* Adds to the tally, and returns a hash of every packet. */
uint64_t ordeal_run(uint64_t seed, ordeal_tally *tally);
