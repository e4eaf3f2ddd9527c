/* What a reader of news has learnt. Taking news that breaks a promise of protocol/news.h fails the test. */
#pragma once

#include "base/array.h"
#include "cockpit/world_view.h"

typedef struct ledger_entry {
    entity_identity identity;
    entity_record record;
    size_t update_count;
    double delay_s;
} ledger_entry;

/* The zero value is empty. */
typedef struct ledger {
    world_view view;
    small_note last_order, last_place_order;
    size_t fresh_starts, update_count, order_count;
    ARRAY(ledger_entry) entries;
} ledger;

void ledger_take(ledger *self, const news *item);
void ledger_clear(ledger *self);

/* NULL for one that has not arrived, or has departed. */
const ledger_entry *ledger_find(const ledger *self, uint32_t id);
