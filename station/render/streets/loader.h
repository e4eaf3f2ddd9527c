/* The worker thread that reads sectors from the city's file and makes them ready to draw. */
#pragma once

#include "models/models.h"
#include "streets/chunks.h"

/* What a sector has apart from its meshes. */
typedef struct sector_things {
    fixture_set *fixtures;
    ARRAY(scenery_occluder) occluders;
} sector_things;

void sector_things_free(sector_things *self);

typedef struct sector_load {
    uint32_t sector;
    int level;
    bool wants_things;

    bool has_failed;
    error cause;
    scenery_mesh mesh;
    chunk_set chunks;
    sector_things things;
} sector_load;

void sector_load_free(sector_load *self);

typedef struct loader loader;

/* The city and the index must outlive it. */
loader *loader_start(const city *town, const scenery_index *index);
void loader_stop(loader *self);

void loader_ask(loader *self, uint32_t sector, int level, bool wants_things);

/* The next load that is done, in the order of asking, for the caller to free. NULL if there is none, unless `waits`. */
sector_load *loader_take(loader *self, bool waits);
