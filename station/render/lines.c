#include "render/lines.h"

#include "view/view_block.h"

bool lines_open(lines *self, error *err)
{
    glGenVertexArrays(1, &self->arrays);
    glGenBuffers(1, &self->buffer);
    glBindVertexArray(self->arrays);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    instance_attribute(0, 3, GL_FLOAT, sizeof(line_instance), offsetof(line_instance, from));
    instance_attribute(1, 3, GL_FLOAT, sizeof(line_instance), offsetof(line_instance, to));
    instance_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(line_instance), offsetof(line_instance, colour));
    return view_shader_open(&self->shader, "line", err);
}

void lines_close(lines *self)
{
    view_shader_close(&self->shader);
    glDeleteVertexArrays(1, &self->arrays);
    glDeleteBuffers(1, &self->buffer);
    ARRAY_FREE(&self->instances);
}

void lines_update(lines *self, const scene *shown, xyz anchor)
{
    self->instances.count = 0;
    for (size_t i = 0; i < shown->line_count; i++) {
        xyz from = xyz_sub(shown->lines[i].from, anchor);
        xyz to = xyz_sub(shown->lines[i].to, anchor);
        uint32_t colour = shown->lines[i].colour;
        ARRAY_PUSH(&self->instances, (line_instance){{(float)from.x, (float)from.y, (float)from.z},
                                                     {(float)to.x, (float)to.y, (float)to.z},
                                                     {(uint8_t)(colour >> 24), (uint8_t)(colour >> 16),
                                                      (uint8_t)(colour >> 8), (uint8_t)colour}});
    }
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->instances.count * sizeof(line_instance)), self->instances.items,
                 GL_STREAM_DRAW);
}

void lines_draw(lines *self, const view *seen_by)
{
    if (self->instances.count == 0)
        return;
    view_shader_use(&self->shader, 0);
    glBindVertexArray(self->arrays);
    view_blend_quads(seen_by, self->instances.count, GL_ONE_MINUS_SRC_ALPHA);
}
