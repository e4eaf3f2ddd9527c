/* The hub's logic: the roster of stations, and the worlds that they sit in.
 *
 * It reads no clock and no socket. Its inputs are exchange_join, _hear, _hang_up and _advance, each with the hub's
 * time, which never goes back; the same inputs give the same packets, so a journal of them is enough to run it again.
 * A station is known by its slot, which the transport must take from the connection and not from the packet. */
#pragma once

#include "protocol/desk.h"
#include "world/world.h"

typedef struct exchange exchange;

/* The ids up to this are for stations alone, so that one which returns to a restarted hub finds its own unused. */
enum {
    STATION_IDS = 1024
};

typedef enum parting {
    PARTING_GOODBYE,
    PARTING_HUNG_UP,
    PARTING_SILENT,
    PARTING_REMOVED,
} parting;

typedef struct exchange_outlet {
    void *context;
    void (*send)(void *context, unsigned slot, const uint8_t *bytes, size_t size);
    void (*joined)(void *context, unsigned slot, const entity_identity *who); /* at its first packet; may be NULL */
    void (*parted)(void *context, unsigned slot, const entity_identity *who, parting how); /* may be NULL */
} exchange_outlet;

/* What the exchange's owner is told besides. Either may be NULL. */
typedef struct exchange_listener {
    void *context;
    void (*told)(void *context, unsigned slot, const message *item, double now_t); /* a note, or a wish to pause */
    void (*ticked)(void *context, double now_t);
} exchange_listener;

typedef struct exchange_options {
    exchange_outlet outlet;
    exchange_listener listener;
    uint64_t run; /* not 0, and different each time that a hub starts */
} exchange_options;

/* Starts at time 0, with one world: the hall, which is paused and empty, and where every station begins. */
exchange *exchange_create(const exchange_options *options);
void exchange_free(exchange *self);

world *exchange_add_world(exchange *self, const world_conditions *conditions, double now_t);
void exchange_remove_world(exchange *self, world *emptied);

bool exchange_is_here(const exchange *self, unsigned slot);

/* Each of these does nothing, or gives false or 0, for a slot whose station is not here. */
void exchange_move(exchange *self, unsigned slot, world *destination, unsigned seat, double now_t); /* NULL: the hall */
void exchange_order(exchange *self, unsigned slot, note order);
void exchange_await(exchange *self, unsigned slot); /* see world_await_participant */
bool exchange_motion(const exchange *self, unsigned slot, double now_t, motion_state *state);
double exchange_delay_s(const exchange *self, unsigned slot);

/* Parts with the station, here or not, and refuses it when it asks to come back. */
void exchange_remove(exchange *self, unsigned slot, double now_t);

/* A welcome or a refusal. `station` is a digest of the station's key: its seat is kept for a minute, and after that or
 * a restart it still gets its id and seat back unless another has them. When the first to join comes from an earlier
 * run of the hub, the welcome's time is that station's and not `now_t`: the caller must move the hub's clock on to it.
 */
desk_reply exchange_join(exchange *self, uint64_t station, const join_request *request, double now_t);

void exchange_hear(exchange *self, unsigned slot, const uint8_t *bytes, size_t size, double now_t);
void exchange_hang_up(exchange *self, unsigned slot, double now_t);

/* Runs the ticks that are due, and returns when the next is. */
double exchange_advance(exchange *self, double now_t);
