/* Other simulators' entities, as things in a world. No I/O. */
#pragma once

#include "city/city.h"
#include "gateway/pdu.h"
#include "world/source.h"

#define GUEST_TIMEOUT_S 12.0
#define GUEST_RANGE_M 200000.0

enum {
    MOST_GUESTS = 1000
};

typedef struct guests guests;

/* The world that is given the source frees them. */
guests *guests_create(const city *town);
entity_source guests_as_source(guests *self);

/* One that is out of range, or past the limit, is left out. */
void guests_take(guests *self, const entity_state_pdu *pdu, double now_t);

/* The DIS id of the world's entity, or NULL when it is no guest. */
const dis_id *guests_id_of(const guests *self, uint32_t entity);

dis_type dis_type_of(body_model model);
