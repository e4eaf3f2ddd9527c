/* The sectors of a city that are in memory: loaded as the eye moves, within a budget, and faded from level to level. */
#pragma once

#include "streets/levels.h"
#include "streets/loader.h"
#include "streets/sector_mesh.h"

typedef struct held_sector {
    uint32_t number;
    xyz low, high;
    sector_mesh arriving, leaving; /* either may be none; with no fade under way, there is no leaving mesh */
    double fade;                   /* the arriving mesh's share of the pixels, from 0 to 1 */
    sector_things things;
    bool is_loading, is_wanted;
} held_sector;

typedef struct stream {
    scenery_index index;
    loader *worker;
    uint8_t *levels;           /* by sector: of the arriving mesh */
    held_sector **by_sector;   /* NULL for one that is not held */
    ARRAY(held_sector *) held; /* in no order */
    level_choices chosen;
    sector_mesh plain;
    double plain_reach_m;
    size_t loading_count, bytes, loading_bytes, budget_bytes;
    unsigned version; /* changes with the meshes */
    bool has_failed;
    error failure; /* the first */
} stream;

/* `town` must outlive it. NULL on failure. */
stream *stream_open(const city *town, error *err);
void stream_close(stream *self);

/* Moves the fades on by a share of their length, takes in a little of what is loaded, and asks for what is lacking.
 * Never waits for the worker. */
void stream_update(stream *self, const level_needs *needs, double fade_step);

/* The same, but waits until nothing that can be asked for is lacking. */
void stream_catch_up(stream *self, const level_needs *needs, double fade_step);
