#include "link/news_queue.h"

#include "base/array.h"
#include "base/handover.h"

#include <glib.h>
#include <stdatomic.h>

enum {
    CAPACITY = 4 * MOST_KNOWN_ENTITIES, /* the present takes three items an entity */
    MOST_HELD_ORDERS = MOST_KNOWN_ENTITIES / 2,
};

typedef enum flow {
    FLOW_STEADY,     /* the writer ends this, */
    FLOW_OVERFLOWED, /* the reader this, */
    FLOW_EMPTIED,    /* and the writer this */
} flow;

struct news_queue {
    queue *items;
    _Atomic flow flow;
    ARRAY(news) held_orders; /* the writer's, until the flow is steady again */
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
    ARRAY_FREE(&self->held_orders);
    g_free(self);
}

/* The rest are streams, or would do harm if they came late, as a blow would. */
static bool lasts(const news *item)
{
    return item->kind == NEWS_ORDER && item->order.kind != ORDER_FEELING && item->order.kind != ORDER_INSTRUMENTS &&
           item->order.kind != ORDER_FLASH;
}

void news_queue_push(void *self, const news *item)
{
    news_queue *filled = self;
    if (filled->flow == FLOW_STEADY) {
        if (queue_push(filled->items, item))
            return;
        filled->flow = FLOW_OVERFLOWED;
    }
    if (lasts(item) && filled->held_orders.count < MOST_HELD_ORDERS)
        ARRAY_PUSH(&filled->held_orders, *item);
}

bool news_queue_wants_present(news_queue *self)
{
    if (self->flow != FLOW_EMPTIED)
        return false;
    self->flow = FLOW_STEADY;
    for (size_t index = 0; index < self->held_orders.count; index++)
        queue_push(self->items, &self->held_orders.items[index]);
    self->held_orders.count = 0;
    return true;
}

void news_queue_start_afresh(news_queue *self)
{
    for (news stale; queue_pop(self->items, &stale);)
        continue;
    self->held_orders.count = 0;
    self->flow = FLOW_STEADY;
}

bool news_queue_pop(news_queue *self, news *item)
{
    if (self->flow != FLOW_OVERFLOWED)
        return queue_pop(self->items, item);
    while (queue_pop(self->items, item))
        if (lasts(item))
            return true;
    self->flow = FLOW_EMPTIED;
    return false;
}
