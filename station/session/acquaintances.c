#include "session/acquaintances.h"

#include <glib.h>

typedef struct acquaintance {
    entity_identity identity;
    bool has_record, has_delay;
    entity_record record;
    double delay_s; /* between it and the hub */
} acquaintance;

struct acquaintances {
    GHashTable *by_id;
    double own_delay_s;
    bool has_conditions, has_world_clock;
    world_conditions conditions;
    world_clock world_clock;
};

acquaintances *acquaintances_create(void)
{
    acquaintances *self = g_new0(acquaintances, 1);
    self->by_id = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return self;
}

void acquaintances_free(acquaintances *self)
{
    g_hash_table_unref(self->by_id);
    g_free(self);
}

static acquaintance *find(const acquaintances *self, uint32_t id)
{
    return g_hash_table_lookup(self->by_id, GUINT_TO_POINTER(id));
}

static void tell_arrival(const acquaintance *known, teller to)
{
    teller_tell(to, (news){.kind = NEWS_ARRIVAL, .id = known->identity.id, .identity = known->identity});
}

static void tell_record(const acquaintance *known, teller to)
{
    if (known->has_record)
        teller_tell(to, (news){.kind = NEWS_UPDATE, .id = known->identity.id, .record = known->record});
}

static void tell_delay(const acquaintances *self, const acquaintance *known, teller to)
{
    double delay_s = known->delay_s + self->own_delay_s;
    if (known->has_delay)
        teller_tell(to, (news){.kind = NEWS_DELAY, .id = known->identity.id, .delay_s = delay_s});
}

static void take_arrival(acquaintances *self, const entity_identity *identity, teller to)
{
    if (find(self, identity->id) != NULL || g_hash_table_size(self->by_id) >= MOST_KNOWN_ENTITIES)
        return;
    acquaintance *known = g_new0(acquaintance, 1);
    known->identity = *identity;
    g_hash_table_insert(self->by_id, GUINT_TO_POINTER(identity->id), known);
    tell_arrival(known, to);
}

static void take_record(const acquaintances *self, const entity_record *record, teller to)
{
    acquaintance *known = find(self, record->id);
    if (known == NULL || (known->has_record && record->state.t <= known->record.state.t))
        return;
    known->record = *record;
    known->has_record = true;
    tell_record(known, to);
}

static void take_delay(const acquaintances *self, const delay_message *delay, teller to)
{
    acquaintance *known = find(self, delay->id);
    if (known == NULL)
        return;
    known->delay_s = delay->delay_s;
    known->has_delay = true;
    tell_delay(self, known, to);
}

void acquaintances_take(acquaintances *self, const message *item, teller to)
{
    switch (item->kind) {
    case MESSAGE_RECORD:
        take_record(self, &item->record, to);
        break;
    case MESSAGE_DELAY:
        take_delay(self, &item->delay, to);
        break;
    case MESSAGE_ARRIVAL:
        take_arrival(self, &item->arrival, to);
        break;
    case MESSAGE_DEPARTURE:
        if (g_hash_table_remove(self->by_id, GUINT_TO_POINTER(item->departed_id)))
            teller_tell(to, (news){.kind = NEWS_DEPARTURE, .id = item->departed_id});
        break;
    case MESSAGE_CONDITIONS:
        self->conditions = item->conditions;
        self->has_conditions = true;
        teller_tell(to, (news){.kind = NEWS_CONDITIONS, .conditions = self->conditions});
        break;
    case MESSAGE_WORLD_CLOCK:
        self->world_clock = item->world_clock;
        self->has_world_clock = true;
        teller_tell(to, (news){.kind = NEWS_WORLD_CLOCK, .world_clock = self->world_clock});
        break;
    default:
        break;
    }
}

static const acquaintance *next_of(GHashTableIter *walk)
{
    void *known = NULL;
    return g_hash_table_iter_next(walk, NULL, &known) ? known : NULL;
}

static GHashTableIter walk_of(const acquaintances *self)
{
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, self->by_id);
    return walk;
}

void acquaintances_set_own_delay(acquaintances *self, double delay_s, teller to)
{
    if (!delay_has_changed(self->own_delay_s, delay_s))
        return;
    self->own_delay_s = delay_s;
    teller_tell(to, (news){.kind = NEWS_DELAY, .delay_s = delay_s});
    GHashTableIter walk = walk_of(self);
    for (const acquaintance *known = next_of(&walk); known != NULL; known = next_of(&walk))
        tell_delay(self, known, to);
}

void acquaintances_forget_all(acquaintances *self, teller to)
{
    GHashTableIter walk = walk_of(self);
    for (const acquaintance *known = next_of(&walk); known != NULL; known = next_of(&walk))
        teller_tell(to, (news){.kind = NEWS_DEPARTURE, .id = known->identity.id});
    g_hash_table_remove_all(self->by_id);
}

bool acquaintances_know_world(const acquaintances *self)
{
    return self->has_conditions && self->has_world_clock;
}

void acquaintances_retell(const acquaintances *self, teller to)
{
    teller_tell(to, (news){.kind = NEWS_CONDITIONS, .conditions = self->conditions});
    teller_tell(to, (news){.kind = NEWS_WORLD_CLOCK, .world_clock = self->world_clock});
    teller_tell(to, (news){.kind = NEWS_DELAY, .delay_s = self->own_delay_s});
    GHashTableIter walk = walk_of(self);
    for (const acquaintance *known = next_of(&walk); known != NULL; known = next_of(&walk)) {
        tell_arrival(known, to);
        tell_delay(self, known, to);
        tell_record(known, to);
    }
}
