#include "telemetry/outbox.h"

#include "telemetry/formats.h"

#include <glib.h>
#include <string.h>

enum {
    MOST_ON_THEIR_WAY = 50, /* parcels: a backlog drains many times faster than it grew, without swamping the link */
    GIVEN_UP_AT_ONCE = 600,
};

typedef struct parcel {
    uint32_t end_number, size;
} parcel;

struct sample_outbox {
    column_coder *coder;
    drive_sample loose[SAMPLES_PER_PARCEL];
    size_t loose_count;
    uint32_t added, acknowledged;

    ARRAY(parcel) parcels;
    byte_array bytes; /* of all the parcels, end to end */
    size_t sent_count, sent_bytes;
};

sample_outbox *sample_outbox_create(void)
{
    sample_outbox *self = g_new0(sample_outbox, 1);
    self->coder = column_coder_create();
    return self;
}

void sample_outbox_free(sample_outbox *self)
{
    if (self == NULL)
        return;
    column_coder_free(self->coder);
    ARRAY_FREE(&self->parcels);
    ARRAY_FREE(&self->bytes);
    g_free(self);
}

static void drop_oldest(sample_outbox *self, size_t count)
{
    size_t size = 0;
    for (size_t index = 0; index < count; index++)
        size += self->parcels.items[index].size;
    self->parcels.count -= count;
    self->bytes.count -= size;
    memmove(self->parcels.items, self->parcels.items + count, self->parcels.count * sizeof(parcel));
    memmove(self->bytes.items, self->bytes.items + size, self->bytes.count);
    self->sent_count -= MIN(count, self->sent_count);
    self->sent_bytes -= MIN(size, self->sent_bytes);
}

void sample_outbox_flush(sample_outbox *self)
{
    if (self->loose_count == 0)
        return;
    size_t before = self->bytes.count;
    columns_encode(self->coder, &sample_format, self->loose, self->loose_count, &self->bytes);
    ARRAY_PUSH(&self->parcels, (parcel){self->added, (uint32_t)(self->bytes.count - before)});
    self->loose_count = 0;
    if (self->bytes.count > MOST_OUTBOX_BYTES)
        drop_oldest(self, GIVEN_UP_AT_ONCE);
}

void sample_outbox_add(sample_outbox *self, const drive_sample *sample)
{
    drive_sample *kept = &self->loose[self->loose_count++];
    *kept = *sample;
    kept->number = self->added++;
    kept->motion.heading_rad = angle_wrap(kept->motion.heading_rad);
    if (self->loose_count == SAMPLES_PER_PARCEL)
        sample_outbox_flush(self);
}

const uint8_t *sample_outbox_next(sample_outbox *self, size_t *size)
{
    if (self->sent_count >= MIN(self->parcels.count, (size_t)MOST_ON_THEIR_WAY))
        return NULL;
    const uint8_t *bytes = self->bytes.items + self->sent_bytes;
    *size = self->parcels.items[self->sent_count++].size;
    self->sent_bytes += *size;
    return bytes;
}

bool sample_outbox_has_unsent(const sample_outbox *self)
{
    return self->sent_count < self->parcels.count;
}

void sample_outbox_acknowledge(sample_outbox *self, uint32_t next_number)
{
    size_t count = 0;
    while (count < self->parcels.count && self->parcels.items[count].end_number <= next_number)
        self->acknowledged = self->parcels.items[count++].end_number;
    if (count > 0)
        drop_oldest(self, count);
}

void sample_outbox_start_again(sample_outbox *self)
{
    self->sent_count = self->sent_bytes = 0;
}

void sample_outbox_each(const sample_outbox *self, void (*take)(void *context, const drive_sample *), void *context)
{
    const uint8_t *bytes = self->bytes.items;
    for (size_t index = 0; index < self->parcels.count; bytes += self->parcels.items[index++].size) {
        size_t size = self->parcels.items[index].size;
        drive_sample samples[SAMPLES_PER_PARCEL];
        size_t count = columns_count(&sample_format, bytes, size);
        if (columns_decode(self->coder, &sample_format, bytes, size, samples))
            for (const drive_sample *sample = samples; sample < samples + count; sample++)
                take(context, sample);
    }
}

uint32_t sample_outbox_added(const sample_outbox *self)
{
    return self->added;
}

uint32_t sample_outbox_acknowledged(const sample_outbox *self)
{
    return self->acknowledged;
}
