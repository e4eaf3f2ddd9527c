#include "base/handover.h"

#include <glib.h>
#include <stdatomic.h>
#include <string.h>

enum {
    CACHE_LINE_BYTES = 64
};

struct queue {
    size_t item_size, capacity;
    char *items;
    atomic_size_t pushed;
    char apart[CACHE_LINE_BYTES]; /* so that the two threads do not share a line */
    atomic_size_t popped;
};

queue *queue_create(size_t item_size, size_t capacity)
{
    queue *self = g_new0(queue, 1);
    self->item_size = item_size;
    self->capacity = capacity;
    self->items = g_malloc_n(capacity, item_size);
    /* Touched now, so that no page is first faulted in by a thread that must not wait. */
    explicit_bzero(self->items, capacity * item_size);
    return self;
}

void queue_free(queue *self)
{
    if (self != NULL)
        g_free(self->items);
    g_free(self);
}

bool queue_push(queue *self, const void *item)
{
    size_t pushed = atomic_load_explicit(&self->pushed, memory_order_relaxed);
    if (pushed - atomic_load_explicit(&self->popped, memory_order_acquire) == self->capacity)
        return false;
    memcpy(self->items + pushed % self->capacity * self->item_size, item, self->item_size);
    atomic_store_explicit(&self->pushed, pushed + 1, memory_order_release);
    return true;
}

bool queue_pop(queue *self, void *item)
{
    size_t popped = atomic_load_explicit(&self->popped, memory_order_relaxed);
    if (popped == atomic_load_explicit(&self->pushed, memory_order_acquire))
        return false;
    memcpy(item, self->items + popped % self->capacity * self->item_size, self->item_size);
    atomic_store_explicit(&self->popped, popped + 1, memory_order_release);
    return true;
}

enum {
    SLOT_COUNT = 3,
    SLOT_MASK = 3,
    SLOT_IS_NEW = 4
};

/* The writer and the reader each hold one slot, and swap it for the one between them. */
struct latest {
    size_t item_size;
    char *slots;
    unsigned writing, reading;
    atomic_uint between;
    bool has_read;
};

latest *latest_create(size_t item_size)
{
    latest *self = g_new0(latest, 1);
    self->item_size = item_size;
    self->slots = g_malloc0_n(SLOT_COUNT, item_size);
    self->reading = 1;
    self->between = 2;
    return self;
}

void latest_free(latest *self)
{
    if (self != NULL)
        g_free(self->slots);
    g_free(self);
}

void latest_put(latest *self, const void *item)
{
    memcpy(self->slots + self->writing * self->item_size, item, self->item_size);
    self->writing = atomic_exchange(&self->between, self->writing | SLOT_IS_NEW) & SLOT_MASK;
}

const void *latest_get(latest *self)
{
    if ((self->between & SLOT_IS_NEW) != 0) {
        self->reading = atomic_exchange(&self->between, self->reading) & SLOT_MASK;
        self->has_read = true;
    }
    return self->has_read ? self->slots + self->reading * self->item_size : NULL;
}
