/* Hand-overs from one thread to one other. After creation nothing here locks, waits or allocates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Every item, in order. */
typedef struct queue queue;

queue *queue_create(size_t item_size, size_t capacity);
void queue_free(queue *self);
bool queue_push(queue *self, const void *item); /* false when full */
bool queue_pop(queue *self, void *item);        /* false when empty */

/* Only the newest item: a triple buffer. */
typedef struct latest latest;

latest *latest_create(size_t item_size);
void latest_free(latest *self);
void latest_put(latest *self, const void *item);

/* The newest item, valid until the next call. NULL before the first. */
const void *latest_get(latest *self);
