/* A mesh in the graphics card's memory, with its chunks. The zero value is no mesh. */
#pragma once

#include "streets/chunks.h"

#include <epoxy/gl.h>

typedef struct sector_mesh {
    GLuint arrays, buffers[2];
    chunk_set chunks;
    xy origin;
    size_t bytes;
} sector_mesh;

/* Takes the chunks over. */
sector_mesh sector_mesh_upload(const scenery_mesh *mesh, chunk_set *chunks, xy origin);
void sector_mesh_free(sector_mesh *self);

static inline size_t sector_mesh_bytes(size_t vertex_count, size_t triangle_count)
{
    return vertex_count * sizeof(scenery_vertex) + triangle_count * 3 * sizeof(uint32_t);
}

/* Level grass for every square within reach of a place that has no sector. */
sector_mesh sector_mesh_of_plain(const scenery_index *index, xy place, double reach_m);
