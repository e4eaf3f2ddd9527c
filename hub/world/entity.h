/* A moving thing as the hub keeps it. Private to this folder. */
#pragma once

#include "protocol/identity.h"
#include "sync/interest.h"
#include "sync/reckoner.h"
#include "world/edition.h"

enum {
    MOST_ENTITIES = 32768 /* in one world */
};

typedef struct sector_place {
    int column, row;
} sector_place;

typedef struct entity {
    /* What every review of every observer reads comes first, to share a cache line. */
    interest_party party; /* as of `party_t` */
    double party_t;
    sector_place sector;
    edition *newest; /* NULL before its first record */
    uint16_t index;  /* in its world, for as long as it exists */
    bool is_listed;  /* in its sector, for others to see */

    entity_identity identity;
    double delay_s; /* a driver's, one way to the hub */

    /* For one that the hub owns. */
    double needed_until_t[INTEREST_LEVEL_COUNT];
    reckoner reckoner;
} entity;

static inline interest_party party_after(interest_party party, double elapsed_s)
{
    party.position = xy_add_scaled(party.position, party.velocity, elapsed_s);
    return party;
}
