/* Many stations on one thread, to load a real hub. They drive laps in platoons, close enough to touch, and each
 * publishes five times a second. Against a hub they run the product's own session; against a plain relay they send and
 * read bare records. */
#pragma once

#include "base/histogram.h"
#include "protocol/desk.h"
#include "protocol/notes.h"
#include "support/class/lap.h"

#define RELAY_UP_PATH "/up"
#define RELAY_DOWN_PATH "/down"

enum {
    PLATOON_SIZE = 4
};

typedef struct crowd crowd;

typedef struct crowd_options {
    uint16_t port;
    const char *code;
    bool is_plain_relay;
    bool may_be_lost; /* losing the hub then ends the crowd's driving, and not the test */
    city_digest city;
    bool sends_samples; /* as a real station does: a hundred a second, its health, and a picture when it is asked */
    note picture;       /* default: 10 kB of zeros */
    size_t platoon_count;
    const lap *laps; /* of each platoon's leader; kept by the caller */
} crowd_options;

typedef struct crowd_tally {
    histogram near_delay_ms; /* from one station's sending of a record to a platoon-mate's reading of it */
    uint64_t records_sent, records_read, packets_read, bytes_read;
} crowd_tally;

crowd *crowd_join(const crowd_options *options);
void crowd_free(crowd *self);

bool crowd_is_lost(const crowd *self);

/* The tally is of this run only, and is valid until the next. */
const crowd_tally *crowd_run(crowd *self, double duration_s);
