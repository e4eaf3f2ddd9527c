#include "world/exchange.h"

#include "world/roster.h"
#include "world/sectors.h"

#include <glib.h>

#define PLACE_KEPT_S 60.0

/* A hub that was held up for longer skips the ticks that it missed. */
#define LONGEST_CATCH_UP_S 0.5

/* A station from an earlier run may be this far from the hub's clock, which it then works off. */
#define CLOCK_TOLERANCE_S 1.0
#define RETURNING_S 60.0

struct exchange {
    exchange_options options;
    uint64_t next_tick;
    double first_join_t;
    ARRAY(world *) worlds;
    roster roster;
};

exchange *exchange_create(const exchange_options *options)
{
    exchange *self = g_new0(exchange, 1);
    self->options = *options;
    self->roster.last_id = STATION_IDS;
    world_set_paused(exchange_add_world(self, &DEFAULT_CONDITIONS, 0), true, 0);
    return self;
}

static void unseat(member *sitter)
{
    if (sitter->presence != PRESENCE_HERE)
        return;
    sitter->presence = PRESENCE_AWAY;
    world_leave(sitter->world, sitter->participant);
    feed_free(sitter->feed);
}

void exchange_free(exchange *self)
{
    /* Leaving says departures to those who remain, which must not reach an outlet that may be gone. */
    self->options.outlet.send = NULL;
    for (unsigned slot = 0; slot < self->roster.slots_used; slot++)
        unseat(&self->roster.members[slot]);
    for (size_t index = 0; index < self->worlds.count; index++)
        world_free(self->worlds.items[index]);
    ARRAY_FREE(&self->worlds);
    g_free(self);
}

world *exchange_add_world(exchange *self, const world_conditions *conditions, double now_t)
{
    ARRAY_PUSH(&self->worlds, world_create(conditions, &self->roster.last_id, now_t));
    return ARRAY_LAST(&self->worlds);
}

void exchange_remove_world(exchange *self, world *emptied)
{
    ARRAY_REMOVE_POINTER(&self->worlds, emptied);
    world_free(emptied);
}

static world *hall_of(const exchange *self)
{
    return self->worlds.items[0];
}

bool exchange_is_here(const exchange *self, unsigned slot)
{
    return self->roster.members[slot].presence == PRESENCE_HERE;
}

void exchange_move(exchange *self, unsigned slot, world *destination, unsigned seat, double now_t)
{
    member *moved = &self->roster.members[slot];
    if (!exchange_is_here(self, slot))
        return;
    world_leave(moved->world, moved->participant);
    moved->world = destination != NULL ? destination : hall_of(self);
    moved->participant = world_join(moved->world, &moved->identity, seat, moved->feed, now_t);
}

void exchange_order(exchange *self, unsigned slot, note order)
{
    if (exchange_is_here(self, slot))
        conversation_say_note(&self->roster.members[slot].feed->conversation, order);
}

void exchange_await(exchange *self, unsigned slot)
{
    if (exchange_is_here(self, slot))
        world_await_participant(self->roster.members[slot].participant);
}

bool exchange_motion(const exchange *self, unsigned slot, double now_t, motion_state *state)
{
    return exchange_is_here(self, slot) &&
           world_participant_motion(self->roster.members[slot].participant, now_t, state);
}

double exchange_delay_s(const exchange *self, unsigned slot)
{
    return exchange_is_here(self, slot) ? self->roster.members[slot].feed->delay_s : 0;
}

static desk_reply refuse(refusal reason)
{
    return (desk_reply){.topic = DESK_REFUSAL, .refusal = reason};
}

/* Time cannot go back for a station from an earlier hub, so this hub's goes forward, and any others follow as they do
 * after a sleep. That is allowed only while the class is coming back. */
static bool catch_up_with(exchange *self, const join_request *request, double *now_t)
{
    bool is_returning = request->hub_run != 0 && request->hub_run != self->options.run;
    double lead_s = request->t - *now_t;
    if (!is_returning || lead_s <= (self->roster.slots_used == 0 ? 0 : CLOCK_TOLERANCE_S))
        return true;
    if (*now_t - self->first_join_t > RETURNING_S)
        return false;
    self->first_join_t += lead_s;
    *now_t = request->t;
    return true;
}

desk_reply exchange_join(exchange *self, uint64_t station, const join_request *request, double now_t)
{
    member *joiner = roster_find(&self->roster, station);
    if (joiner != NULL && joiner->is_removed)
        return refuse(REFUSAL_REMOVED);
    if (self->roster.slots_used == 0)
        self->first_join_t = now_t;
    if (joiner == NULL && !catch_up_with(self, request, &now_t))
        return refuse(REFUSAL_OTHER_CLOCK);
    if (joiner == NULL)
        joiner = roster_enrol(&self->roster, station, request);
    if (joiner == NULL)
        return refuse(REFUSAL_FULL);

    if (joiner->presence != PRESENCE_HERE || joiner->join_number != request->join_number) {
        unseat(joiner);
        joiner->presence = PRESENCE_EXPECTED;
        joiner->join_number = request->join_number;
        joiner->heard_t = now_t;
    }
    welcome given = {request->join_number, joiner->slot, joiner->seat, joiner->identity, self->options.run, now_t};
    return (desk_reply){.topic = DESK_JOIN, .welcome = given};
}

static void send_to_member(void *context, const uint8_t *bytes, size_t size)
{
    const member *receiver = context;
    const exchange_outlet *outlet = receiver->outlet;
    if (outlet->send != NULL)
        outlet->send(outlet->context, receiver->slot, bytes, size);
}

/* A subscriber misses what is published before it has connected, so a station is seated when it first speaks. */
static void seat(exchange *self, member *sitter, double now_t)
{
    const exchange_outlet *outlet = &self->options.outlet;
    sitter->presence = PRESENCE_HERE;
    sitter->outlet = outlet;
    sitter->feed = feed_create(sitter->join_number, (packet_outlet){sitter, send_to_member}, now_t);
    sitter->world = hall_of(self);
    sitter->participant = world_join(sitter->world, &sitter->identity, sitter->seat, sitter->feed, now_t);
    if (outlet->joined != NULL)
        outlet->joined(outlet->context, sitter->slot, &sitter->identity);
}

static void part(exchange *self, member *leaver, parting how, double now_t)
{
    unseat(leaver);
    leaver->presence = how == PARTING_GOODBYE ? PRESENCE_NONE : PRESENCE_AWAY;
    leaver->heard_t = now_t;
    const exchange_outlet *outlet = &self->options.outlet;
    if (outlet->parted != NULL)
        outlet->parted(outlet->context, leaver->slot, &leaver->identity, how);
}

void exchange_remove(exchange *self, unsigned slot, double now_t)
{
    self->roster.members[slot].is_removed = true;
    part(self, &self->roster.members[slot], PARTING_REMOVED, now_t);
}

void exchange_hear(exchange *self, unsigned slot, const uint8_t *bytes, size_t size, double now_t)
{
    member *speaker = &self->roster.members[slot];
    if (speaker->presence == PRESENCE_EXPECTED && packet_is_of_join(bytes, size, speaker->join_number))
        seat(self, speaker, now_t);
    heard_packet packet;
    if (speaker->presence != PRESENCE_HERE || !conversation_hear(&speaker->feed->conversation, bytes, size, &packet))
        return;

    speaker->heard_t = now_t;
    if (packet.first_in_doubt > 0)
        world_take_doubt(speaker->participant, packet.first_in_doubt, now_t);
    message item;
    while (speaker->presence == PRESENCE_HERE &&
           conversation_next(&speaker->feed->conversation, &packet, now_t, &item)) {
        if (item.kind == MESSAGE_RECORD) {
            world_take_record(speaker->world, speaker->participant, &item.record, now_t);
        } else if (item.kind == MESSAGE_PING) {
            feed_take_ping(speaker->feed, &item.ping, now_t);
        } else if (item.kind == MESSAGE_NOTE || item.kind == MESSAGE_PAUSE_WISH) {
            if (self->options.listener.told != NULL)
                self->options.listener.told(self->options.listener.context, slot, &item, now_t);
        } else if (item.kind == MESSAGE_GOODBYE) {
            part(self, speaker, PARTING_GOODBYE, now_t);
        }
    }
    if (speaker->presence == PRESENCE_HERE)
        feed_flush(speaker->feed, now_t);
}

void exchange_hang_up(exchange *self, unsigned slot, double now_t)
{
    /* One that is expected may be closing the connections of its last conversation. */
    if (self->roster.members[slot].presence == PRESENCE_HERE)
        part(self, &self->roster.members[slot], PARTING_HUNG_UP, now_t);
}

static void attend(exchange *self, member *attended, double now_t)
{
    double silent_s = now_t - attended->heard_t;
    switch (attended->presence) {
    case PRESENCE_HERE:
        if (silent_s > SILENCE_LIMIT_S || conversation_is_swamped(&attended->feed->conversation))
            part(self, attended, PARTING_SILENT, now_t);
        break;
    case PRESENCE_EXPECTED:
        if (silent_s > FIRST_PACKET_LIMIT_S)
            part(self, attended, PARTING_SILENT, now_t);
        break;
    case PRESENCE_AWAY:
        if (silent_s > PLACE_KEPT_S)
            attended->presence = PRESENCE_NONE;
        break;
    case PRESENCE_NONE:
        break;
    }
}

static double next_tick_t(const exchange *self)
{
    return (double)self->next_tick * WORLD_TICK_S;
}

/* All of it goes by the tick's own time, so that it does not matter when the caller got round to it. */
static void tick(exchange *self, double tick_t)
{
    for (size_t index = 0; index < self->worlds.count; index++)
        world_tick(self->worlds.items[index], tick_t);
    for (unsigned slot = 0; slot < self->roster.slots_used; slot++)
        attend(self, &self->roster.members[slot], tick_t);
    if (self->options.listener.ticked != NULL)
        self->options.listener.ticked(self->options.listener.context, tick_t);
}

double exchange_advance(exchange *self, double now_t)
{
    if (next_tick_t(self) > now_t)
        return next_tick_t(self);
    if (now_t - next_tick_t(self) > LONGEST_CATCH_UP_S)
        self->next_tick = (uint64_t)(now_t / WORLD_TICK_S);

    for (; next_tick_t(self) <= now_t; self->next_tick++)
        tick(self, next_tick_t(self));
    for (unsigned slot = 0; slot < self->roster.slots_used; slot++)
        if (exchange_is_here(self, slot))
            feed_flush(self->roster.members[slot].feed, now_t);
    return next_tick_t(self);
}
