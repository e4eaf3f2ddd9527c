/* The bytes of ORDER_PLACE and ORDER_CITY. */
#pragma once

#include "base/geometry.h"
#include "protocol/desk.h"
#include "protocol/notes.h"

#define FASTEST_PLACING_M_S 100.0

typedef struct place_order {
    xyz at; /* on the ground */
    double heading_rad, speed_m_s;

    /* In a rewind. A station that has its whole car as it was at this second of the world's time uses that instead. */
    bool is_rewind;
    uint32_t second;
} place_order;

small_note place_order_encode(const place_order *self);
bool place_order_decode(place_order *self, const small_note *order);

small_note city_order_encode(const city_offer *offer);
bool city_order_decode(city_offer *offer, const small_note *order);
