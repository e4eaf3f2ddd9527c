/* Cuts a sector's mesh into small runs of neighbouring triangles, each of which can be culled. Pure logic. */
#pragma once

#include "view/tunnels.h"

typedef enum mesh_run {
    RUN_WALLS,
    RUN_GROUND,
    RUN_PAINT,
    RUN_COUNT
} mesh_run;

typedef struct chunk {
    xyz low, high; /* in the world */
    uint32_t first_index, index_count;
    bool is_underground; /* all of it is in a tunnel, which may be seen beneath buildings; else none is */
} chunk;

typedef ARRAY(chunk) chunk_array;

typedef struct chunk_set {
    chunk_array runs[RUN_COUNT];
    bool is_underground; /* some of it */
    tunnel_mouths mouths;
    ground_tile *tunnel_floors; /* NULL with none */
} chunk_set;

/* Reorders the triangles within each of the mesh's runs. */
chunk_set chunk_set_cut(scenery_mesh *mesh, xy origin);
void chunk_set_free(chunk_set *self);

/* Turns the normal of each vertex of a painted stripe into the direction across the stripe, for paint.vert. */
void mesh_aim_stripes(scenery_mesh *mesh);
