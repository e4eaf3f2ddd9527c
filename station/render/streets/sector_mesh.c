#include "streets/sector_mesh.h"

#include "view/view_block.h"

#include <string.h>

static void vertex_attribute(GLuint location, GLint size, GLenum type, size_t offset)
{
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, size, type, GL_FALSE, sizeof(scenery_vertex), buffer_offset(offset));
}

sector_mesh sector_mesh_upload(const scenery_mesh *mesh, chunk_set *chunks, xy origin)
{
    sector_mesh self = {
        .chunks = *chunks, .origin = origin, .bytes = sector_mesh_bytes(mesh->vertices.count, mesh->indices.count / 3)};
    *chunks = (chunk_set){0};
    glGenVertexArrays(1, &self.arrays);
    glGenBuffers(COUNT_OF(self.buffers), self.buffers);
    glBindVertexArray(self.arrays);
    glBindBuffer(GL_ARRAY_BUFFER, self.buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertices.count * sizeof(scenery_vertex)), mesh->vertices.items,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self.buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->indices.count * sizeof(uint32_t)), mesh->indices.items,
                 GL_STATIC_DRAW);
    vertex_attribute(0, 3, GL_FLOAT, offsetof(scenery_vertex, position));
    vertex_attribute(1, 2, GL_FLOAT, offsetof(scenery_vertex, uv_m));
    vertex_attribute(2, 4, GL_BYTE, offsetof(scenery_vertex, normal));
    vertex_attribute(3, 4, GL_UNSIGNED_BYTE, offsetof(scenery_vertex, tint));
    glBindVertexArray(0);
    return self;
}

void sector_mesh_free(sector_mesh *self)
{
    if (self->arrays == 0)
        return;
    glDeleteVertexArrays(1, &self->arrays);
    glDeleteBuffers(COUNT_OF(self->buffers), self->buffers);
    chunk_set_free(&self->chunks);
    *self = (sector_mesh){0};
}

static void add_plain_square(scenery_mesh *mesh, const scenery_index *index, int32_t east, int32_t north)
{
    static const uint32_t CORNERS[] = {0, 1, 3, 0, 3, 2};
    for (size_t i = 0; i < COUNT_OF(CORNERS); i++)
        ARRAY_PUSH(&mesh->indices, (uint32_t)mesh->vertices.count + CORNERS[i]);
    for (int corner = 0; corner < 4; corner++) {
        int32_t across = corner % 2;
        int32_t up = corner / 2;
        scenery_vertex vertex = {
            .position = {(float)((east + across) * SECTOR_SIZE_M), (float)((north + up) * SECTOR_SIZE_M),
                         index->plain_z_m},
            .uv_m = {(float)(across * SECTOR_SIZE_M), (float)(up * SECTOR_SIZE_M)},
            .normal = {0, 0, INT8_MAX},
            .material = MATERIAL_GRASS,
        };
        memcpy(vertex.tint, index->plain_tint, sizeof vertex.tint);
        ARRAY_PUSH(&mesh->vertices, vertex);
    }
}

sector_mesh sector_mesh_of_plain(const scenery_index *index, xy place, double reach_m)
{
    int32_t column = scenery_square_of(place.x);
    int32_t row = scenery_square_of(place.y);
    int32_t squares = scenery_square_of(reach_m) + 1;
    scenery_mesh mesh = {0};
    for (int32_t north = -squares; north <= squares; north++)
        for (int32_t east = -squares; east <= squares; east++)
            if (scenery_find_sector(index, column + east, row + north) < 0)
                add_plain_square(&mesh, index, east, north);
    mesh.first_paint_index = (uint32_t)mesh.indices.count;

    xy origin = {column * SECTOR_SIZE_M, row * SECTOR_SIZE_M};
    chunk_set chunks = chunk_set_cut(&mesh, origin);
    sector_mesh plain = sector_mesh_upload(&mesh, &chunks, origin);
    scenery_mesh_free(&mesh);
    return plain;
}
