#include "protocol/placing.h"

#include "protocol/wire.h"

#define FURTHEST_M 250e3

small_note place_order_encode(const place_order *self)
{
    small_note order = {.kind = ORDER_PLACE};
    wire_writer writer = {order.bytes, sizeof order.bytes, 0};
    wire_put_real(&writer, self->at.x);
    wire_put_real(&writer, self->at.y);
    wire_put_real(&writer, self->at.z);
    wire_put_real(&writer, angle_wrap(self->heading_rad));
    wire_put_real(&writer, clamp(self->speed_m_s, -FASTEST_PLACING_M_S, FASTEST_PLACING_M_S));
    wire_put_fixed(&writer, self->is_rewind, 1);
    wire_put_varying(&writer, self->second);
    order.size = (uint8_t)writer.size;
    return order;
}

bool place_order_decode(place_order *self, const small_note *order)
{
    wire_reader reader = {order->bytes, order->size, order->kind != ORDER_PLACE};
    self->at.x = wire_get_real(&reader, -FURTHEST_M, FURTHEST_M);
    self->at.y = wire_get_real(&reader, -FURTHEST_M, FURTHEST_M);
    self->at.z = wire_get_real(&reader, -FURTHEST_M, FURTHEST_M);
    self->heading_rad = wire_get_real(&reader, -M_PI, M_PI);
    self->speed_m_s = wire_get_real(&reader, -FASTEST_PLACING_M_S, FASTEST_PLACING_M_S);
    self->is_rewind = wire_get_choice(&reader, 2);
    self->second = wire_get_varying(&reader);
    return !reader.is_broken;
}

small_note city_order_encode(const city_offer *offer)
{
    small_note order = {.kind = ORDER_CITY};
    wire_writer writer = {order.bytes, sizeof order.bytes, 0};
    wire_put_bytes(&writer, &offer->digest, sizeof offer->digest);
    wire_put_fixed(&writer, offer->size, sizeof offer->size);
    order.size = (uint8_t)writer.size;
    return order;
}

bool city_order_decode(city_offer *offer, const small_note *order)
{
    wire_reader reader = {order->bytes, order->size, order->kind != ORDER_CITY};
    wire_get_bytes(&reader, &offer->digest, sizeof offer->digest);
    offer->size = wire_get_fixed(&reader, sizeof offer->size);
    return !reader.is_broken;
}
