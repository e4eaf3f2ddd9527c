/* How the referee's parts speak to stations. */
#pragma once

#include "protocol/feeling.h"
#include "school/school.h"

static inline void tell_seat(seat *who, const feeling *item)
{
    small_note packed = feeling_pack(item, ORDER_FEELING);
    seat_order(who, ORDER_FEELING, packed.bytes, packed.size);
}

/* NULL for one who is not on the stage. */
static inline seat *seat_on(const stage *place, uint32_t id)
{
    for (size_t index = 0; index < place->seats.count; index++)
        if (place->seats.items[index]->identity.id == id)
            return place->seats.items[index];
    return NULL;
}

static inline void tell_driver(const stage *place, uint32_t id, const feeling *item)
{
    seat *who = seat_on(place, id);
    if (who != NULL)
        tell_seat(who, item);
}
