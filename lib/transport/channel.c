#include "transport/channel.h"

#include "base/random.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* It holds its own link. GLib would take one under a global lock, which hangs any child that is forked meanwhile. */
typedef struct parcel {
    GList link;
    double due_s;
    size_t size;
    uint8_t bytes[];
} parcel;

struct channel {
    channel_quality quality;
    random_source random;
    GQueue parcels;
    parcel *taken;
};

channel *channel_create(channel_quality quality, uint64_t seed)
{
    channel *self = g_new0(channel, 1);
    self->quality = quality;
    self->random = (random_source){seed};
    return self;
}

void channel_free(channel *self)
{
    if (self == NULL)
        return;
    while (!g_queue_is_empty(&self->parcels))
        g_free(g_queue_pop_head_link(&self->parcels)->data);
    g_free(self->taken);
    g_free(self);
}

void channel_set_quality(channel *self, channel_quality quality)
{
    self->quality = quality;
}

void channel_put(channel *self, double now_s, const void *bytes, size_t size)
{
    if (random_chance(&self->random, self->quality.loss_share))
        return;
    parcel *item = g_malloc(sizeof *item + size);
    item->due_s = now_s + self->quality.delay_s + self->quality.jitter_s * random_between(&self->random, -1, 1);
    item->size = size;
    memcpy(item->bytes, bytes, size);
    item->link = (GList){.data = item};
    g_queue_push_tail_link(&self->parcels, &item->link);
}

double channel_next_due_s(const channel *self)
{
    const GList *first = self->parcels.head;
    return first != NULL ? ((const parcel *)first->data)->due_s : INFINITY;
}

const uint8_t *channel_take(channel *self, double now_s, size_t *size)
{
    if (channel_next_due_s(self) > now_s)
        return NULL;
    g_free(self->taken);
    self->taken = g_queue_pop_head_link(&self->parcels)->data;
    *size = self->taken->size;
    return self->taken->bytes;
}
