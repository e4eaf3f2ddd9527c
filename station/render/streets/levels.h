/* Chooses which sectors to hold, and at what level of detail: the coarsest whose error is too small to see, made
 * coarser still where memory is short. Pure logic. */
#pragma once

#include "city/scenery.h"

enum {
    LEVEL_NONE = SCENERY_LEVELS
};

typedef struct level_needs {
    xyz eye;
    double range_m;
    double focal_px, tolerance_px; /* a tolerance of 0 asks for the finest level */
    size_t budget_bytes;
} level_needs;

typedef struct level_choice {
    uint32_t sector;
    int level;
    double distance_m;
} level_choice;

typedef ARRAY(level_choice) level_choices;

/* Replaces `chosen` with the sectors to hold, the nearest first. `held` is each sector's present level, which is kept
 * in a close case. Where even the coarsest levels pass the budget, the farthest sectors are left out. */
void levels_choose(const scenery_index *index, const uint8_t *held, const level_needs *needs, level_choices *chosen);

void sector_bounds(const scenery_sector *sector, xyz *low, xyz *high);
