/* A station's samples, in parcels, until the hub says that they are in its recording. No I/O. */
#pragma once

#include "telemetry/columns.h"
#include "telemetry/sample.h"

enum {
    SAMPLES_PER_PARCEL = 10,
    MOST_OUTBOX_BYTES = 64 << 20, /* about seven hours; beyond it the oldest are given up */
};

typedef struct sample_outbox sample_outbox;

sample_outbox *sample_outbox_create(void);
void sample_outbox_free(sample_outbox *self);

/* Gives the sample its number. */
void sample_outbox_add(sample_outbox *self, const drive_sample *sample);

/* Makes a parcel of what there is, as at the end of a drive. */
void sample_outbox_flush(sample_outbox *self);

/* The next parcel to send, valid until the outbox is next changed. NULL when there is none, or too many are on their
 * way. */
const uint8_t *sample_outbox_next(sample_outbox *self, size_t *size);

bool sample_outbox_has_unsent(const sample_outbox *self);

/* The hub has all samples with numbers below this. */
void sample_outbox_acknowledge(sample_outbox *self, uint32_t next_number);

/* What was on its way is lost, and is to be sent again. */
void sample_outbox_start_again(sample_outbox *self);

/* Of every parcel that has not been acknowledged, in order. */
void sample_outbox_each(const sample_outbox *self, void (*take)(void *context, const drive_sample *), void *context);

uint32_t sample_outbox_added(const sample_outbox *self);
uint32_t sample_outbox_acknowledged(const sample_outbox *self);
