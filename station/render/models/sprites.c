#include "models/sprites.h"

#include "draw/attributes.h"
#include "shapes/mesh.h"

bool sprites_open(sprites *self, const char *shader_name, error *err)
{
    glGenVertexArrays(1, &self->vertex_array);
    glGenBuffers(1, &self->buffer);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    attributes_take_vectors(0, sizeof(sprite), true);
    glBindVertexArray(0);
    return view_shader_open(&self->shader, shader_name, err);
}

void sprites_close(sprites *self)
{
    view_shader_close(&self->shader);
    glDeleteVertexArrays(1, &self->vertex_array);
    glDeleteBuffers(1, &self->buffer);
    ARRAY_FREE(&self->gathered);
}

sprite *sprites_add(sprites *self, xyz centre, xyz across, xyz up)
{
    sprite added = {.colour = {1, 1, 1, 1}};
    xyz_to_floats(centre, added.centre);
    xyz_to_floats(across, added.across);
    xyz_to_floats(up, added.up);
    ARRAY_PUSH(&self->gathered, added);
    return &ARRAY_LAST(&self->gathered);
}

void sprites_draw(sprites *self, unsigned looks, draw_counts *counts)
{
    size_t count = self->gathered.count;
    if (count == 0)
        return;
    view_shader_use(&self->shader, looks);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(sprite)), self->gathered.items, GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    glBindVertexArray(0);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    counts->triangles += 2 * count;
    counts->draw_calls++;
    self->gathered.count = 0;
}
