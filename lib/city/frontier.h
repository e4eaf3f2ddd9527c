/* What a search for cheapest paths has still to visit: a binary heap. Free it with ARRAY_FREE. */
#pragma once

#include "base/array.h"

#include <stdint.h>

typedef struct frontier_item {
    float cost;
    uint32_t place;
} frontier_item;

typedef ARRAY(frontier_item) frontier;

void frontier_add(frontier *self, uint32_t place, float cost);

/* The cheapest. There must be one. */
frontier_item frontier_take(frontier *self);
