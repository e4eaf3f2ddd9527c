/* One world: its entities, its conditions and clock, and the stations that take part in it. No I/O. The exchange
 * makes worlds, seats stations in them and keeps them ticking; source.h is the part for whatever moves entities. */
#pragma once

#include "world/feed.h"
#include "world/source.h"

#define WORLD_TICK_S 0.01

typedef struct participant participant;

/* `last_id` is the hub's counter, which all of its worlds share. */
world *world_create(const world_conditions *conditions, uint32_t *last_id, double now_t);
void world_free(world *self);

/* The world takes the source over. */
void world_add_source(world *self, entity_source source);

/* Is told of every entity that stations may see, drivers too, before any thinning. Any function may be NULL. */
typedef struct world_tap {
    void *context;
    void (*arrived)(void *context, const entity_identity *identity, double now_t);
    void (*updated)(void *context, const entity_record *record, double now_t);
    void (*departed)(void *context, uint32_t id, double now_t);
    void (*changed)(void *context, const world_clock *clock, const world_conditions *conditions, double now_t);
} world_tap;

/* `changed` is called at once. */
void world_add_tap(world *self, world_tap tap);

const world_clock *world_clock_of(const world *self);
const world_conditions *world_conditions_of(const world *self);

/* A driver who rides in another's car has none for others to see, and its records only say where it is. */
void world_set_riding(world *self, uint32_t id, bool is_riding);

/* Calls `visit` for every entity that stations may see, with its newest record. */
void world_visit_entities(const world *self,
                          void (*visit)(void *context, const entity_identity *identity, const entity_record *record),
                          void *context);

/* Says the conditions, the clock and every driver to the station. The others hear of it at its first record, unless it
 * is no driver: a spectator's records only say where it is looking from. */
participant *world_join(world *self, const entity_identity *identity, unsigned seat, feed *downlink, double now_t);
void world_leave(world *self, participant *leaver);

/* A participant's own record, whatever id it bears. One that is stale or dated ahead is dropped. */
void world_take_record(world *self, participant *owner, const entity_record *record, double now_t);

/* Stops or starts the world's clock. Hub-owned entities stand still while it is stopped. */
void world_set_paused(world *self, bool is_paused, double now_t);

void world_set_conditions(world *self, world_conditions conditions, double now_t);

/* False before its first record. */
bool world_participant_motion(const participant *owner, double now_t, motion_state *state);

/* Its records are dropped until it has heard all that has been said to it, since they are of a car that has been moved.
 */
void world_await_participant(participant *owner);

/* The state of the sources, and the conditions. */
typedef struct world_save world_save;
world_save *world_save_now(const world *self);
void world_save_free(world_save *saved);

/* Begins the next attempt from a save of this world, with its clock at `world_t`. */
void world_rewind(world *self, const world_save *saved, double world_t, double now_t);

/* Moves the clock and nothing else, as a replay does. Its t is now. */
void world_set_clock(world *self, world_clock clock);

/* See observer_doubt. */
void world_take_doubt(participant *doubter, uint64_t first_packet, double now_t);

/* Call every WORLD_TICK_S, with `now_t` the time for which the tick was due. The caller then flushes the feeds. */
void world_tick(world *self, double now_t);
