/* The bytes of ORDER_INSTRUMENTS: what a replayed driver's dashboard read, for a spectator who sits in that seat. */
#pragma once

#include "protocol/notes.h"

#include <stdbool.h>

typedef struct instruments_order {
    uint32_t id;
    bool is_watched; /* the replay follows this driver */
    double speed_m_s, engine_rpm, steer_deg, road_wheel_rad;
    int gear;
    uint32_t buttons;
    bool is_automatic, is_stalled;
} instruments_order;

small_note instruments_order_encode(const instruments_order *self);
bool instruments_order_decode(instruments_order *self, const small_note *order);
