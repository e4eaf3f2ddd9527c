#include "protocol/instruments.h"

#include "motion/controls.h"
#include "protocol/wire.h"

#define FASTEST_M_S 200.0
#define HIGHEST_RPM 1e5
#define FURTHEST_STEER_DEG 3600.0
#define FURTHEST_ROAD_WHEEL_RAD 2.0

enum {
    GEAR_CHOICES = 34
};

small_note instruments_order_encode(const instruments_order *self)
{
    small_note order = {.kind = ORDER_INSTRUMENTS};
    wire_writer writer = {order.bytes, sizeof order.bytes, 0};
    wire_put_varying(&writer, self->id);
    wire_put_fixed(&writer, self->is_watched, 1);
    wire_put_real(&writer, self->speed_m_s);
    wire_put_real(&writer, self->engine_rpm);
    wire_put_real(&writer, self->steer_deg);
    wire_put_real(&writer, self->road_wheel_rad);
    wire_put_fixed(&writer, (uint64_t)(self->gear - GEAR_REVERSE), 1);
    wire_put_varying(&writer, self->buttons);
    wire_put_fixed(&writer, self->is_automatic, 1);
    wire_put_fixed(&writer, self->is_stalled, 1);
    order.size = (uint8_t)writer.size;
    return order;
}

bool instruments_order_decode(instruments_order *self, const small_note *order)
{
    wire_reader reader = {order->bytes, order->size, false};
    self->id = wire_get_varying(&reader);
    self->is_watched = wire_get_choice(&reader, 2) != 0;
    self->speed_m_s = wire_get_real(&reader, -FASTEST_M_S, FASTEST_M_S);
    self->engine_rpm = wire_get_real(&reader, 0, HIGHEST_RPM);
    self->steer_deg = wire_get_real(&reader, -FURTHEST_STEER_DEG, FURTHEST_STEER_DEG);
    self->road_wheel_rad = wire_get_real(&reader, -FURTHEST_ROAD_WHEEL_RAD, FURTHEST_ROAD_WHEEL_RAD);
    self->gear = (int)wire_get_choice(&reader, GEAR_CHOICES) + GEAR_REVERSE;
    self->buttons = wire_get_varying(&reader);
    self->is_automatic = wire_get_choice(&reader, 2) != 0;
    self->is_stalled = wire_get_choice(&reader, 2) != 0;
    return order->kind == ORDER_INSTRUMENTS && !reader.is_broken;
}
