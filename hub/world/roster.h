/* Who has which slot, seat and id. Private to this folder. */
#pragma once

#include "world/exchange.h"

typedef enum presence {
    PRESENCE_NONE,     /* the slot is free */
    PRESENCE_EXPECTED, /* welcomed, and not yet heard */
    PRESENCE_HERE,
    PRESENCE_AWAY, /* lost, with its place kept for a while */
} presence;

typedef struct member {
    presence presence;
    double heard_t;
    feed *feed; /* this and the next two only while here */
    world *world;
    participant *participant;

    uint64_t station;
    unsigned slot, seat;
    uint8_t join_number;
    bool is_removed;
    entity_identity identity;
    const exchange_outlet *outlet;
} member;

typedef struct id_holder {
    bool is_known;
    uint64_t station;
} id_holder;

typedef struct roster {
    unsigned slots_used; /* no member is at or above this */
    uint32_t last_station_id;
    uint32_t last_id; /* of whatever else needs one, stations too once theirs have run out; from STATION_IDS */
    id_holder holders[STATION_IDS + 1];
    member members[MOST_STATIONS];
} roster;

/* NULL for a stranger. */
member *roster_find(roster *self, uint64_t station);

/* A new member, as yet away, with the id and the seat that it asks for if no other has them. When every slot is taken
 * it replaces the one longest away; NULL when there is none. */
member *roster_enrol(roster *self, uint64_t station, const join_request *request);
