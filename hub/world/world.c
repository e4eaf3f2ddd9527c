#include "world/world.h"

#include "protocol/desk.h"
#include "sync/distortion.h"
#include "sync/ghost.h"
#include "world/world_state.h"

enum {
    TICKS_PER_STEP = 2, /* WORLD_STEP_S */
    TICKS_PER_REVIEW = 25,
    SMALL_CLASS_DRIVERS = 16, /* up to this many see each other at any distance */
};

/* An entity is withdrawn when its owner has missed two heartbeats. */
#define OLDEST_RECORD_S (2.5 * GHOST_HEARTBEAT_S)

/* A station's clock is out by up to half of the difference between its link's two delays. */
#define FURTHEST_AHEAD_S 1.0

#define ALIGHTING_S 1.5

world *world_create(const world_conditions *conditions, uint32_t *last_id, double now_t)
{
    world *self = g_new0(world, 1);
    self->conditions = *conditions;
    self->clock = (world_clock){.t = now_t};
    self->now_t = now_t;
    self->last_id = last_id;
    self->hosted_by_id = g_hash_table_new(NULL, NULL);
    self->grid = sector_grid_create();
    return self;
}

static void free_entity(entity *freed)
{
    edition_hold(&freed->newest, NULL);
    g_free(freed);
}

void world_free(world *self)
{
    for (size_t index = 0; index < self->sources.count; index++)
        self->sources.items[index].free(self->sources.items[index].context);
    for (size_t index = 0; index < self->entities.count; index++)
        if (self->entities.items[index] != NULL)
            free_entity(self->entities.items[index]);
    g_hash_table_unref(self->hosted_by_id);
    sector_grid_free(self->grid);
    ARRAY_FREE(&self->entities);
    ARRAY_FREE(&self->free_indices);
    ARRAY_FREE(&self->participants);
    ARRAY_FREE(&self->sources);
    ARRAY_FREE(&self->taps);
    ARRAY_FREE(&self->source_drivers);
    g_free(self);
}

void world_add_source(world *self, entity_source source)
{
    ARRAY_PUSH(&self->sources, source);
}

static entity *create_entity(world *self, const entity_identity *identity)
{
    entity *created = g_new0(entity, 1);
    created->identity = *identity;
    if (self->free_indices.count == 0) {
        ARRAY_PUSH(&self->free_indices, (uint16_t)self->entities.count);
        ARRAY_PUSH(&self->entities, NULL);
    }
    created->index = self->free_indices.items[--self->free_indices.count];
    self->entities.items[created->index] = created;
    return created;
}

static void unlist(world *self, entity *subject)
{
    if (!subject->is_listed)
        return;
    for (size_t index = 0; index < self->participants.count; index++)
        observer_forget(self->participants.items[index]->observer, subject);
    sector_grid_remove_entity(self->grid, subject);
    subject->is_listed = false;
    TELL_TAPS(self, departed, subject->identity.id, self->now_t);
    self->listed_drivers -= subject->identity.is_driver;
}

static void destroy_entity(world *self, entity *subject)
{
    unlist(self, subject);
    self->entities.items[subject->index] = NULL;
    ARRAY_PUSH(&self->free_indices, subject->index);
    free_entity(subject);
}

static void locate(world *self, entity *subject, const motion_state *state)
{
    subject->party = interest_party_of(subject->identity.model, state);
    subject->party_t = state->t;
    sector_place sector = sector_of(subject->party.position);
    if (sector.column == subject->sector.column && sector.row == subject->sector.row)
        return;
    if (subject->is_listed)
        sector_grid_remove_entity(self->grid, subject);
    subject->sector = sector;
    if (subject->is_listed)
        sector_grid_add_entity(self->grid, subject);
}

static void locate_ghost(world *self, entity *subject, double now_t)
{
    motion_state ghost = ghost_at(&subject->newest->record, now_t);
    locate(self, subject, &ghost);
}

static void list(world *self, entity *subject, double now_t)
{
    sector_grid_add_entity(self->grid, subject);
    subject->is_listed = true;
    TELL_TAPS(self, arrived, &subject->identity, now_t);
    if (!subject->identity.is_driver)
        return;
    self->listed_drivers++;
    for (size_t index = 0; index < self->participants.count; index++)
        observer_meet(self->participants.items[index]->observer, subject, now_t);
}

static bool is_small_class(const world *self)
{
    return self->listed_drivers <= SMALL_CLASS_DRIVERS;
}

static void offer_to(observer *seer, entity *subject, double now_t)
{
    /* Hub-owned entities all move in one tick, and share the flush that follows it. */
    if (observer_offer(seer, subject, now_t) && subject->identity.is_driver) {
        observer_say_due(seer, now_t, 0);
        feed_flush(observer_feed(seer), now_t);
    }
}

static void multicast(world *self, entity *subject, double now_t)
{
    if (!subject->is_listed)
        list(self, subject, now_t);
    TELL_TAPS(self, updated, &subject->newest->record, now_t);
    if (subject->identity.is_driver && is_small_class(self)) {
        for (size_t index = 0; index < self->participants.count; index++)
            offer_to(self->participants.items[index]->observer, subject, now_t);
        return;
    }
    const sector_group *group = sector_grid_group(self->grid, subject->sector);
    for (size_t index = 0; index < group->observers.count; index++)
        offer_to(group->observers.items[index], subject, now_t);
}

participant *world_join(world *self, const entity_identity *identity, unsigned seat, feed *downlink, double now_t)
{
    participant *joiner = g_new0(participant, 1);
    joiner->body = create_entity(self, identity);
    joiner->observer = observer_create(downlink, joiner->body, self->grid);
    joiner->seat = seat;

    conversation *talk = &downlink->conversation;
    conversation_say(talk, &(message){.kind = MESSAGE_CONDITIONS, .conditions = self->conditions});
    conversation_say(talk, &(message){.kind = MESSAGE_WORLD_CLOCK, .world_clock = self->clock});
    for (size_t index = 0; index < self->participants.count; index++)
        if (self->participants.items[index]->body->is_listed)
            observer_meet(joiner->observer, self->participants.items[index]->body, now_t);
    ARRAY_PUSH(&self->participants, joiner);
    return joiner;
}

void world_leave(world *self, participant *leaver)
{
    observer_forget_all(leaver->observer);
    ARRAY_REMOVE_POINTER(&self->participants, leaver);
    observer_free(leaver->observer);
    destroy_entity(self, leaver->body);
    g_free(leaver);
}

void world_take_record(world *self, participant *owner, const entity_record *record, double now_t)
{
    entity *body = owner->body;
    double age_s = now_t - record->state.t;
    bool is_superseded = body->newest != NULL && record->state.t < body->newest->record.state.t;
    bool is_awaited = observer_feed(owner->observer)->conversation.events_acknowledged < owner->awaited_event;
    if (is_superseded || is_awaited || age_s > OLDEST_RECORD_S || age_s < -FURTHEST_AHEAD_S)
        return;

    edition_renew(&body->newest, record);
    body->newest->record.id = body->identity.id;
    body->delay_s = observer_feed(owner->observer)->delay_s;
    locate_ghost(self, body, now_t);
    /* A rider's records go on from the other's car until it hears that the ride is over. */
    owner->is_alighting =
        owner->is_alighting && record->onset != ONSET_PLACED && now_t - owner->alighted_t < ALIGHTING_S;
    if (body->identity.is_driver && !owner->is_riding && !owner->is_alighting)
        multicast(self, body, now_t);
}

void world_set_riding(world *self, uint32_t id, bool is_riding)
{
    for (size_t index = 0; index < self->participants.count; index++) {
        participant *rider = self->participants.items[index];
        if (rider->body->identity.id != id)
            continue;
        rider->is_riding = is_riding;
        rider->is_alighting = !is_riding;
        rider->alighted_t = self->now_t;
        unlist(self, rider->body);
    }
}

bool world_participant_motion(const participant *owner, double now_t, motion_state *state)
{
    if (owner->body->newest != NULL)
        *state = ghost_at(&owner->body->newest->record, now_t);
    return owner->body->newest != NULL;
}

void world_await_participant(participant *owner)
{
    owner->awaited_event = conversation_event_count(&observer_feed(owner->observer)->conversation);
}

void world_visit_entities(const world *self,
                          void (*visit)(void *context, const entity_identity *identity, const entity_record *record),
                          void *context)
{
    for (size_t index = 0; index < self->entities.count; index++) {
        const entity *visited = self->entities.items[index];
        if (visited != NULL && visited->is_listed)
            visit(context, &visited->identity, &visited->newest->record);
    }
}

void world_take_doubt(participant *doubter, uint64_t first_packet, double now_t)
{
    observer_doubt(doubter->observer, first_packet, now_t);
}

static entity *find_hosted(const world *self, uint32_t id)
{
    return g_hash_table_lookup(self->hosted_by_id, GUINT_TO_POINTER(id));
}

uint32_t world_add_entity(world *self, body_model model, uint32_t colour)
{
    if (g_hash_table_size(self->hosted_by_id) >= MOST_ENTITIES - MOST_STATIONS)
        return 0;
    uint32_t id = ++*self->last_id;
    entity *added = create_entity(self, &(entity_identity){.id = id, .model = model, .colour = colour});
    double reach_m = distortion_applies_to(model) ? body_shape_of(model)->length_m / 2 : 0;
    added->reckoner = reckoner_start(&(reckoner_options){.id = id, .reach_m = reach_m});
    g_hash_table_insert(self->hosted_by_id, GUINT_TO_POINTER(id), added);
    return id;
}

void world_remove_entity(world *self, uint32_t id)
{
    entity *removed = find_hosted(self, id);
    if (g_hash_table_remove(self->hosted_by_id, GUINT_TO_POINTER(id)))
        destroy_entity(self, removed);
}

static interest_level needed_level(const entity *subject, double now_t)
{
    interest_level level = INTEREST_SENSITIVE;
    while (level < INTEREST_NONE && subject->needed_until_t[level] <= now_t)
        level++;
    return level;
}

void world_move_entity(world *self, uint32_t id, const motion_state *truth)
{
    entity *moved = find_hosted(self, id);
    if (moved == NULL)
        return;
    locate(self, moved, truth);
    if (!reckoner_step(&moved->reckoner, truth, needed_level(moved, self->now_t)))
        return;
    edition_renew(&moved->newest, &moved->reckoner.sent);
    multicast(self, moved, self->now_t);
}

void world_name_entity(world *self, uint32_t id, const char *name)
{
    entity *named = find_hosted(self, id);
    if (named != NULL)
        g_strlcpy(named->identity.name, name, sizeof named->identity.name);
}

void world_cast_as_driver(world *self, uint32_t id)
{
    entity *cast = find_hosted(self, id);
    if (cast == NULL)
        return;
    cast->identity.is_driver = true;
    cast->needed_until_t[INTEREST_SENSITIVE] = INFINITY;
}

void world_paint_entity(world *self, uint32_t id, uint32_t colour)
{
    entity *painted = find_hosted(self, id);
    if (painted != NULL)
        reckoner_set_colour(&painted->reckoner, colour);
}

source_step world_describe_step(world *self)
{
    self->source_drivers.count = 0;
    for (size_t index = 0; index < self->participants.count; index++) {
        const participant *taking_part = self->participants.items[index];
        const entity *body = taking_part->body;
        if (body->is_listed)
            ARRAY_PUSH(&self->source_drivers,
                       (source_driver){body->identity.id, taking_part->seat, body->identity.model,
                                       ghost_at(&body->newest->record, self->now_t), body->delay_s});
    }
    return (source_step){.t = self->now_t,
                         .world_t = world_clock_at(&self->clock, self->now_t),
                         .conditions = self->conditions,
                         .drivers = self->source_drivers.items,
                         .driver_count = self->source_drivers.count};
}

static void step_sources(world *self)
{
    source_step step = world_describe_step(self);
    self->have_sources_stepped = true;
    for (size_t index = 0; index < self->sources.count; index++)
        self->sources.items[index].step(self->sources.items[index].context, self, &step);
}

static void hold_hosted_still(world *self)
{
    for (size_t index = 0; index < self->entities.count; index++) {
        const entity *held = self->entities.items[index];
        if (held == NULL || !held->is_listed || held->identity.is_driver)
            continue;
        motion_state still = held->reckoner.previous;
        still.t = self->now_t;
        still.velocity = (xyz){0};
        still.acceleration = (xy){0};
        still.yaw_rate_rad_s = 0;
        world_move_entity(self, held->identity.id, &still);
    }
}

static void review(world *self, participant *reviewed)
{
    entity *body = reviewed->body;
    body->delay_s = observer_feed(reviewed->observer)->delay_s;
    if (body->newest != NULL) {
        locate_ghost(self, body, self->now_t);
        if (self->now_t - body->newest->record.state.t > OLDEST_RECORD_S)
            unlist(self, body);
    }
    observer_review(reviewed->observer, is_small_class(self), self->now_t);
}

void world_tick(world *self, double now_t)
{
    self->now_t = now_t;
    self->ticks++;
    if (self->sources.count > 0 && self->ticks % TICKS_PER_STEP == 0) {
        /* A world that begins paused takes one step, so that there is something to see. */
        if (self->clock.is_paused && self->have_sources_stepped)
            hold_hosted_still(self);
        else
            step_sources(self);
    }

    for (size_t index = 0; index < self->participants.count; index++) {
        participant *taking_part = self->participants.items[index];
        if ((self->ticks + index) % TICKS_PER_REVIEW == 0)
            review(self, taking_part);
        observer_say_due(taking_part->observer, now_t, WORLD_TICK_S);
    }
}
