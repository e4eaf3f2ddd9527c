#include "teaching/briefing.h"

#include "protocol/wire.h"

#include <glib.h>

#define FURTHEST_M 1e6
#define LATEST_S 1e9
#define FASTEST_M_S 100.0
#define WIDEST_M 50.0

enum {
    LANE_BYTES = 4,
    COUNT_BYTES = 2
};

small_note duties_order(const duties *self)
{
    small_note order = {.kind = ORDER_DUTIES};
    wire_writer out = {order.bytes, sizeof order.bytes, 0};
    const bool flags[] = {self->is_held,      self->is_at_barrier,      self->has_pace,
                          self->is_pace_told, self->has_detection_task, self->has_peripheral_targets,
                          self->has_burst,    self->is_burst_on_left};
    for (size_t index = 0; index < G_N_ELEMENTS(flags); index++)
        wire_put_fixed(&out, flags[index], 1);
    wire_put_real(&out, self->pace_m_s);
    wire_put_varying(&out, self->seed);
    wire_put_varying(&out, self->question);
    wire_put_real(&out, self->burst_world_t);
    wire_put_fixed(&out, self->cue.kind, 1);
    wire_put_varying(&out, self->cue.number);
    wire_put_varying(&out, self->cue.actor_id);
    wire_put_real(&out, self->cue.mark.x);
    wire_put_real(&out, self->cue.mark.y);
    wire_put_real(&out, angle_wrap(self->cue.heading_rad));
    wire_put_fixed(&out, self->cue.lamps, 1);
    order.size = (uint8_t)out.size;
    return order;
}

static void take_duties(duties *self, wire_reader *in)
{
    duties read = {0};
    bool *const flags[] = {&read.is_held,      &read.is_at_barrier,      &read.has_pace,
                           &read.is_pace_told, &read.has_detection_task, &read.has_peripheral_targets,
                           &read.has_burst,    &read.is_burst_on_left};
    for (size_t index = 0; index < G_N_ELEMENTS(flags); index++)
        *flags[index] = wire_get_choice(in, 2) != 0;
    read.pace_m_s = wire_get_real(in, 0, FASTEST_M_S);
    read.seed = wire_get_varying(in);
    read.question = wire_get_varying(in);
    read.burst_world_t = wire_get_real(in, 0, LATEST_S);
    read.cue.kind = (cue_kind)wire_get_choice(in, CUE_KIND_COUNT);
    read.cue.number = wire_get_varying(in);
    read.cue.actor_id = wire_get_varying(in);
    read.cue.mark.x = wire_get_real(in, -FURTHEST_M, FURTHEST_M);
    read.cue.mark.y = wire_get_real(in, -FURTHEST_M, FURTHEST_M);
    read.cue.heading_rad = wire_get_real(in, -M_PI, M_PI);
    read.cue.lamps = (uint8_t)wire_get_fixed(in, 1);
    if (!in->is_broken)
        *self = read;
}

small_note route_order(const briefed_route *self, size_t *sent)
{
    small_note order = {.kind = ORDER_ROUTE};
    wire_writer out = {order.bytes, sizeof order.bytes, 0};
    wire_put_fixed(&out, *sent, COUNT_BYTES);
    wire_put_fixed(&out, self->count, COUNT_BYTES);
    wire_put_fixed(&out, self->guidance, 1);
    wire_put_fixed(&out, self->is_detour, 1);
    wire_put_real(&out, self->end_along_m);
    wire_put_real(&out, self->end_left_m);
    while (*sent < self->count && out.size + LANE_BYTES <= out.capacity)
        wire_put_fixed(&out, self->lanes[(*sent)++], LANE_BYTES);
    order.size = (uint8_t)out.size;
    return order;
}

static bool take_route(briefing *self, const city *town, wire_reader *in)
{
    briefed_route *coming = &self->coming;
    size_t first = wire_get_fixed(in, COUNT_BYTES), total = wire_get_fixed(in, COUNT_BYTES);
    coming->guidance = (guidance_kind)wire_get_choice(in, GUIDANCE_KIND_COUNT);
    coming->is_detour = wire_get_choice(in, 2) != 0;
    coming->end_along_m = wire_get_real(in, 0, FURTHEST_M);
    coming->end_left_m = wire_get_real(in, -WIDEST_M, WIDEST_M);
    if (first == 0)
        coming->count = 0;
    if (in->is_broken || first != coming->count || total > MOST_ROUTE_LANES)
        return false;
    while (in->left >= LANE_BYTES && coming->count < total) {
        uint64_t lane = wire_get_fixed(in, LANE_BYTES);
        if (lane >= town->lane_count)
            return false;
        coming->lanes[coming->count++] = (uint32_t)lane;
    }
    if (coming->count == total)
        self->route = *coming;
    return coming->count == total;
}

bool briefing_take(briefing *self, const city *town, const small_note *order)
{
    wire_reader in = {order->bytes, MIN(order->size, sizeof order->bytes), false};
    if (order->kind == ORDER_DUTIES)
        take_duties(&self->duties, &in);
    return order->kind == ORDER_ROUTE && take_route(self, town, &in);
}
