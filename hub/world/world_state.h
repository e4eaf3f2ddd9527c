/* The insides of a world, private to this folder. */
#pragma once

#include "world/observer.h"
#include "world/world.h"

#include <glib.h>

struct participant {
    entity *body;
    observer *observer;
    unsigned seat;
    uint64_t awaited_event;
    bool is_riding, is_alighting;
    double alighted_t;
};

struct world {
    world_conditions conditions;
    world_clock clock;
    double now_t;
    uint64_t ticks;
    uint32_t *last_id;

    ARRAY(entity *) entities; /* by index, with NULL for those in `free_indices` */
    ARRAY(uint16_t) free_indices;
    GHashTable *hosted_by_id;
    sector_grid *grid;

    ARRAY(participant *) participants;
    size_t listed_drivers;
    ARRAY(entity_source) sources;
    ARRAY(source_driver) source_drivers;
    bool have_sources_stepped;
    ARRAY(world_tap) taps;
};

/* Calls one function of every tap that has it. */
#define TELL_TAPS(self, function, ...)                                                                                 \
    for (const world_tap *tap = (self)->taps.items; tap < (self)->taps.items + (self)->taps.count; tap++)              \
        if (tap->function != NULL)                                                                                     \
    tap->function(tap->context, __VA_ARGS__)

/* What a source is told, as of the last tick. */
source_step world_describe_step(world *self);
