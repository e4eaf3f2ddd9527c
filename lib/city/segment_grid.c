#include "city/segment_grid.h"

#include <glib.h>

#define FARTHEST_M 1e7

/* Counted from far to the south-west, where cutting off the fraction is the same as rounding down. */
static int32_t cell_of(double position_m, double cells_per_m)
{
    return (int32_t)(((fabs(position_m) < FARTHEST_M ? position_m : FARTHEST_M) + FARTHEST_M) * cells_per_m);
}

static inline grid_search cells_around(const segment_grid *self, xy corner, xy other_corner, double reach_m)
{
    double cells_per_m = 1 / self->cell_m;
    int32_t low_x = cell_of(MIN(corner.x, other_corner.x) - reach_m, cells_per_m);
    return (grid_search){
        .grid = self,
        .low_x = low_x,
        .high_x = cell_of(MAX(corner.x, other_corner.x) + reach_m, cells_per_m),
        .high_y = cell_of(MAX(corner.y, other_corner.y) + reach_m, cells_per_m),
        .x = low_x,
        .y = cell_of(MIN(corner.y, other_corner.y) - reach_m, cells_per_m),
    };
}

static uint32_t hash_cell(int32_t x, int32_t y)
{
    uint32_t hash = (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x85EBCA77U;
    return hash ^ hash >> 15;
}

static void add_box(segment_grid *self, uint32_t item, xy corner, xy other_corner)
{
    grid_search box = cells_around(self, corner, other_corner, 0);
    for (int32_t y = box.y; y <= box.high_y; y++)
        for (int32_t x = box.low_x; x <= box.high_x; x++) {
            grid_entry entry = {hash_cell(x, y), item};
            if (self->added.count == 0 || ARRAY_LAST(&self->added).cell != entry.cell ||
                ARRAY_LAST(&self->added).item != item)
                ARRAY_PUSH(&self->added, entry);
        }
}

void segment_grid_add(segment_grid *self, uint32_t item, xy from, xy to)
{
    if (fabs(to.x - from.x) + fabs(to.y - from.y) <= self->cell_m) {
        add_box(self, item, from, to);
        return;
    }
    int pieces = 1 + (int)(xy_distance(from, to) / self->cell_m);
    for (int i = 0; i < pieces; i++)
        add_box(self, item, xy_mix(from, to, (double)i / pieces), xy_mix(from, to, (double)(i + 1) / pieces));
}

void segment_grid_finish(segment_grid *self)
{
    self->mask = (1U << g_bit_storage(self->added.count / 2)) - 1;
    self->firsts = g_new0(uint32_t, (size_t)self->mask + 2);
    self->items = g_new(uint32_t, self->added.count + 1);
    for (size_t i = 0; i < self->added.count; i++)
        self->firsts[self->added.items[i].cell & self->mask]++;
    for (uint32_t bucket = 0; bucket <= self->mask; bucket++)
        self->firsts[bucket + 1] += self->firsts[bucket];
    for (size_t i = self->added.count; i-- > 0;)
        self->items[--self->firsts[self->added.items[i].cell & self->mask]] = self->added.items[i].item;
    ARRAY_FREE(&self->added);
}

void segment_grid_free(segment_grid *self)
{
    ARRAY_FREE(&self->added);
    g_free(self->firsts);
    g_free(self->items);
}

grid_search segment_grid_search(const segment_grid *self, xy corner, xy other_corner, double reach_m)
{
    return cells_around(self, corner, other_corner, reach_m);
}

bool grid_search_next(grid_search *self, uint32_t *item)
{
    while (self->next == self->end) {
        if (self->y > self->high_y)
            return false;
        uint32_t bucket = hash_cell(self->x, self->y) & self->grid->mask;
        self->next = self->grid->firsts[bucket];
        self->end = self->grid->firsts[bucket + 1];
        if (self->x++ >= self->high_x) {
            self->x = self->low_x;
            self->y++;
        }
    }
    *item = self->grid->items[self->next++];
    return true;
}
