/* Draws the sectors that a stream holds, as far as one view can see them. */
#pragma once

#include "streets/stream.h"
#include "view/horizon.h"

typedef struct seen_sector {
    const held_sector *sector;
    double distance_m;
} seen_sector;

typedef struct seen_chunk {
    uint32_t first_index, index_count;
    double distance_m;
} seen_chunk;

typedef struct streets {
    view_shader shaders[RUN_COUNT];
    horizon skyline;
    tunnel_mouths mouths; /* those in sight */
    const stream *source;
    ARRAY(seen_sector) sectors; /* the nearest first */
    ARRAY(seen_chunk) chunks;
    ARRAY(GLsizei) index_counts;
    ARRAY(const void *) offsets;
} streets;

/* Close it even after a failure. */
bool streets_open(streets *self, error *err);
void streets_close(streets *self);

/* Finds the sectors that the view sees, for the calls below. With a lens, it first gives the view a horizon and mouths,
 * which last until the next call. `source` may be NULL. */
void streets_cull(streets *self, const stream *source, view *seen_by, const lens *through);

void streets_add_fixtures(const streets *self, const view *seen_by, models *drawer);
void streets_draw(streets *self, const view *seen_by, mesh_run run);
