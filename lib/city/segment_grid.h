/* Finds what lies near a place. Cells are hashed, so empty land costs nothing. */
#pragma once

#include "base/array.h"
#include "base/geometry.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct grid_entry {
    uint32_t cell, item;
} grid_entry;

/* Start with `(segment_grid){.cell_m = SIZE}`, add everything, finish, and then search from any thread. */
typedef struct segment_grid {
    double cell_m;
    ARRAY(grid_entry) added;
    uint32_t mask;
    uint32_t *firsts, *items;
} segment_grid;

void segment_grid_add(segment_grid *self, uint32_t item, xy from, xy to);
void segment_grid_finish(segment_grid *self);
void segment_grid_free(segment_grid *self);

typedef struct grid_search {
    const segment_grid *grid;
    int32_t low_x, high_x, high_y, x, y;
    uint32_t next, end;
} grid_search;

/* Gives every item within `reach_m` of the box that has these corners; also some that are not, and some twice.
 * Allocates nothing. */
grid_search segment_grid_search(const segment_grid *self, xy corner, xy other_corner, double reach_m);
bool grid_search_next(grid_search *self, uint32_t *item);
