#include "cockpit/keepsakes.h"

#include <glib.h>

/* The hub knows a lone car to within 2 m. One kept further from its place than this is from another lesson. */
#define SAME_PLACE_M 5.0

enum {
    SECONDS_KEPT = 3600
};

typedef struct keepsake {
    bool is_kept;
    uint32_t second;
    vehicle car;
} keepsake;

struct keepsakes {
    uint32_t second;
    keepsake ring[SECONDS_KEPT];
};

keepsakes *keepsakes_create(void)
{
    return g_new0(keepsakes, 1);
}

void keepsakes_free(keepsakes *self)
{
    g_free(self);
}

void keepsakes_keep_up(keepsakes *self, const vehicle *car, double world_t)
{
    uint32_t second = (uint32_t)clamp(world_t, 0, UINT32_MAX);
    if (second == self->second + 1)
        self->ring[second % SECONDS_KEPT] = (keepsake){true, second, *car};
    self->second = second;
}

void keepsakes_obey(const keepsakes *self, const place_order *order, vehicle *car, const ground *land)
{
    const keepsake *then = &self->ring[order->second % SECONDS_KEPT];
    if (!order->is_rewind || !then->is_kept || then->second != order->second ||
        xy_distance(xy_of(vehicle_motion(&then->car, 0).position), xy_of(order->at)) > SAME_PLACE_M) {
        vehicle_place(car, land, order->at, order->heading_rad, order->speed_m_s);
        return;
    }
    /* Counts only rise, for whoever watches them. */
    vehicle restored = then->car;
    restored.wall_hits = car->wall_hits;
    restored.kerb_hits = car->kerb_hits;
    restored.engine.stalls = car->engine.stalls;
    *car = restored;
}
