#include "link/news_queue.h"

#include "base/handover.h"

#include <glib.h>
#include <stdatomic.h>

enum {
    CAPACITY = 4 * MOST_KNOWN_ENTITIES /* the present takes three items an entity */
};

typedef enum flow {
    FLOW_STEADY,     /* the writer ends this, */
    FLOW_OVERFLOWED, /* the reader this, */
    FLOW_EMPTIED,    /* and the writer this */
} flow;

struct news_queue {
    queue *items;
    _Atomic flow flow;
};

news_queue *news_queue_create(void)
{
    news_queue *self = g_new0(news_queue, 1);
    self->items = queue_create(sizeof(news), CAPACITY);
    return self;
}

void news_queue_free(news_queue *self)
{
    queue_free(self->items);
    g_free(self);
}

void news_queue_push(void *self, const news *item)
{
    news_queue *filled = self;
    if (filled->flow == FLOW_STEADY && !queue_push(filled->items, item))
        filled->flow = FLOW_OVERFLOWED;
}

bool news_queue_wants_present(news_queue *self)
{
    flow expected = FLOW_EMPTIED;
    return atomic_compare_exchange_strong(&self->flow, &expected, FLOW_STEADY);
}

bool news_queue_pop(news_queue *self, news *item)
{
    if (self->flow != FLOW_OVERFLOWED)
        return queue_pop(self->items, item);
    while (queue_pop(self->items, item))
        continue;
    self->flow = FLOW_EMPTIED;
    return false;
}
