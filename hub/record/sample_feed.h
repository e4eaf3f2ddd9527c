/* The drivers' samples as they reach the hub, for whatever judges them live. No I/O; the relay's thread only.
 *
 * Each sample is delivered once, in its driver's order and with no gap in a drive, in runs of about a tenth of a
 * second. After an outage the backlog comes in a burst, so go by a sample's own times and not by `now_t`. */
#pragma once

#include "school/school.h"
#include "telemetry/sample.h"

typedef struct sample_feed sample_feed;

typedef struct sample_subscriber {
    void *context;
    /* `driver_id` is the entity's. The samples are valid during the call. */
    void (*take)(void *context, uint32_t driver_id, sample_run samples, double now_t);
} sample_subscriber;

/* Adds the part "samples", unless it is there. The school frees it, after the parts that were added later. */
sample_feed *sample_feed_join_school(school *host);

void sample_feed_subscribe(sample_feed *self, sample_subscriber subscriber);
void sample_feed_unsubscribe(sample_feed *self, const void *context);

/* A station keeps its samples until it is sent a receipt. The feed sends those itself, until a recorder takes that
 * over in order to send them only for what is on the disk. */
typedef struct sample_receipt {
    uint32_t driver_id, next_number;
} sample_receipt;

void sample_feed_leave_receipts(sample_feed *self);

/* One for each driver who has sent something since the last call. False when there are no more. */
bool sample_feed_next_receipt(sample_feed *self, sample_receipt *receipt);
void sample_feed_send_receipt(sample_feed *self, sample_receipt receipt);

/* Delivers samples that come from a recording and not from a station. */
void sample_feed_replay(sample_feed *self, uint32_t driver_id, sample_run samples, double now_t);
