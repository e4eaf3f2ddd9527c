#include "support/class/ledger.h"

#include "support/testing.h"

static ledger_entry *entry_of(const ledger *self, uint32_t id)
{
    for (size_t index = 0; index < self->entries.count; index++)
        if (self->entries.items[index].identity.id == id)
            return &self->entries.items[index];
    return NULL;
}

const ledger_entry *ledger_find(const ledger *self, uint32_t id)
{
    return entry_of(self, id);
}

static void take_news_of_entity(ledger *self, const news *item)
{
    ledger_entry *entry = entry_of(self, item->id);
    if (item->kind == NEWS_ARRIVAL) {
        assert_that(entry == NULL && item->id != self->view.own.id, "%u arrived twice", item->id);
        ARRAY_PUSH(&self->entries, (ledger_entry){.identity = item->identity});
        return;
    }
    assert_that(entry != NULL, "news of %u came before its arrival", item->id);
    if (item->kind == NEWS_DEPARTURE) {
        *entry = self->entries.items[--self->entries.count];
    } else if (item->kind == NEWS_DELAY) {
        entry->delay_s = item->delay_s;
    } else {
        assert_that(entry->update_count == 0 || item->record.state.t >= entry->record.state.t, "%u went back in time",
                    item->id);
        entry->record = item->record;
        entry->update_count++;
        self->update_count++;
    }
}

void ledger_take(ledger *self, const news *item)
{
    assert_that(self->fresh_starts > 0 || item->kind == NEWS_OWN_ID, "the own id did not come first");
    world_view_take(&self->view, item);
    if (item->kind == NEWS_OWN_ID) {
        self->entries.count = 0;
        self->fresh_starts++;
    } else if (item->kind == NEWS_ORDER) {
        self->last_order = item->order;
        if (item->order.kind == ORDER_PLACE)
            self->last_place_order = item->order;
        self->order_count++;
    } else if (item->id != 0) {
        take_news_of_entity(self, item);
    }
}

void ledger_clear(ledger *self)
{
    ARRAY_FREE(&self->entries);
    *self = (ledger){0};
}
