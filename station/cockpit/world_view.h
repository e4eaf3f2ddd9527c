/* What a station knows of its hub's world, apart from the things that move in it. A plain value, fed with news. */
#pragma once

#include "protocol/news.h"

typedef struct world_view {
    entity_identity own;
    clock_line clock;
    bool has_clock;
    world_conditions conditions;
    world_clock world_clock;
    link_state link_state;
    bool wants_fine_updates;
    uint32_t flashes;   /* ordered so far */
    double hub_delay_s; /* one way */
    double t;           /* as of the last world_view_advance */
} world_view;

/* Takes any news, and ignores the kinds that are about others. */
void world_view_take(world_view *self, const news *item);

/* Returns the hub's time at that moment, which is never before the last that it returned. */
double world_view_advance(world_view *self, double monotonic_s);
