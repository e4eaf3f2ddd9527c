/* The drivers' samples as they reach the hub, for whatever judges them live. No I/O; the relay's thread only.
 *
 * Each sample is delivered once, in its driver's order and with no gap, in runs of about a tenth of a second. After an
 * outage the backlog comes in a burst, so go by a sample's own times and not by `now_t`. */
#pragma once

#include "telemetry/sample.h"

typedef struct sample_feed sample_feed;

typedef struct sample_subscriber {
    void *context;
    /* `driver_id` is the entity's. The samples are valid during the call. */
    void (*take)(void *context, uint32_t driver_id, sample_run samples, double now_t);
} sample_subscriber;

void sample_feed_subscribe(sample_feed *self, sample_subscriber subscriber);
void sample_feed_unsubscribe(sample_feed *self, const void *context);

/* NULL before that driver's first. */
const drive_sample *sample_feed_newest(const sample_feed *self, uint32_t driver_id);
