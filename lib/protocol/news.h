/* What a station learns from its hub, one fixed-size item at a time, so that it can pass through a lock-free queue.
 *
 * An entity's arrival comes before its updates and delays, and its departure after them. An id that has departed may
 * arrive again: hub-owned entities come and go with the station's range. */
#pragma once

#include "protocol/clock_line.h"
#include "protocol/conditions.h"
#include "protocol/entity_record.h"
#include "protocol/identity.h"
#include "protocol/notes.h"

enum {
    MOST_KNOWN_ENTITIES = 4096 /* that have arrived at one station and not departed */
};

typedef enum link_state {
    LINK_CONNECTED,
    LINK_LOST,    /* the hub is silent; the station keeps trying */
    LINK_REFUSED, /* the hub came back as another, and this drive cannot go on with it */
    LINK_REMOVED, /* by the instructor */
} link_state;

typedef enum news_kind {
    NEWS_OWN_ID, /* first of all, and after a rejoin or an overflow: forget all others, whose arrivals follow */
    NEWS_ARRIVAL,
    NEWS_DEPARTURE,
    NEWS_UPDATE,
    NEWS_DELAY,
    NEWS_CLOCK,
    NEWS_CONDITIONS,
    NEWS_WORLD_CLOCK,
    NEWS_LINK_STATE,
    NEWS_ORDER,
} news_kind;

typedef struct news {
    news_kind kind;
    uint32_t id;       /* of the entity, for the first five kinds */
    double received_t; /* when the station learned it, on its estimate of the hub's clock */
    union {
        entity_identity identity; /* NEWS_OWN_ID, NEWS_ARRIVAL */
        entity_record record;     /* NEWS_UPDATE; never older than the last for that id */
        double delay_s;           /* NEWS_DELAY: one way, from that driver to this one; with id 0, from the hub */
        clock_line clock;
        world_conditions conditions;
        world_clock world_clock;
        link_state link_state;
        small_note order;
    };
} news;
