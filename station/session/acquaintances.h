/* The latest that the hub has said of the world and of each entity in it. It lets through only news that keeps the
 * promises in protocol/news.h, whatever the hub sends, and can tell the present again to a reader that fell behind. */
#pragma once

#include "protocol/message.h"
#include "session/session.h"

typedef struct teller {
    news_outlet outlet;
    double now_t;
} teller;

static inline void teller_tell(teller self, news item)
{
    item.received_t = self.now_t;
    self.outlet.tell(self.outlet.context, &item);
}

typedef struct acquaintances acquaintances;

acquaintances *acquaintances_create(void);
void acquaintances_free(acquaintances *self);

void acquaintances_take(acquaintances *self, const message *item, teller to);

/* One way, between this station and the hub. It is part of the delay from every other driver. */
void acquaintances_set_own_delay(acquaintances *self, double delay_s, teller to);

/* Every entity departs. */
void acquaintances_forget_all(acquaintances *self, teller to);

/* Whether the conditions and the world's clock have come. */
bool acquaintances_know_world(const acquaintances *self);

void acquaintances_retell(const acquaintances *self, teller to);
