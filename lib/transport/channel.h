/* A simulated one-way link. Like TCP it keeps the order; unlike TCP it never repairs a loss. No I/O. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The zero value is a perfect link. */
typedef struct channel_quality {
    double delay_s;
    double jitter_s;   /* each message's delay is uniform within this much either side of `delay_s` */
    double loss_share; /* 0 to 1 */
} channel_quality;

typedef struct channel channel;

channel *channel_create(channel_quality quality, uint64_t seed);
void channel_free(channel *self);

/* Applies to messages that are put from now on. */
void channel_set_quality(channel *self, channel_quality quality);

void channel_put(channel *self, double now_s, const void *bytes, size_t size);

/* When the next message comes out. Infinite when there is none. */
double channel_next_due_s(const channel *self);

/* The next message that is due, valid until the next call. NULL when there is none. */
const uint8_t *channel_take(channel *self, double now_s, size_t *size);
