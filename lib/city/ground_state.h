/* The insides of a ground. */
#pragma once

#include "city/ground_tile.h"
#include "city/scenery.h"

#include <stdatomic.h>

typedef struct held_tile {
    ground_tile *tile; /* counted: neighbourhoods share it */
    size_t sector;
} held_tile;

/* What is loaded around one place. It never changes once the asker can see it. */
typedef struct neighbourhood {
    xy centre;
    plan_box known;
    ARRAY(held_tile) tiles;
} neighbourhood;

struct ground {
    const city *town;
    scenery_index index;
    ground_point plain;
    _Atomic(neighbourhood *) present;
    atomic_int *askers;             /* how many are inside a question now */
    ARRAY(neighbourhood *) retired; /* replaced, but an asker may still be reading them */
};

/* With no city, and nothing loaded. */
ground *ground_create(ground_surface plain_surface);
