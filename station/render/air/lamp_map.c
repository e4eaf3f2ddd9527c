#include "air/lamp_map.h"

bool lamp_map_open(lamp_map *self, error *err)
{
    glGenVertexArrays(1, &self->arrays);
    glGenBuffers(1, &self->buffer);
    glBindVertexArray(self->arrays);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    instance_attribute(0, 4, GL_FLOAT, sizeof(lamp_instance), offsetof(lamp_instance, source));
    instance_attribute(1, 2, GL_FLOAT, sizeof(lamp_instance), offsetof(lamp_instance, beam));
    instance_attribute(2, 3, GL_FLOAT, sizeof(lamp_instance), offsetof(lamp_instance, colour));
    return view_shader_open(&self->pools, "pool", err) && view_shader_open(&self->sheen, "sheen", err);
}

void lamp_map_close(lamp_map *self)
{
    view_shader_close(&self->pools);
    view_shader_close(&self->sheen);
    surface_free(&self->map);
    glDeleteVertexArrays(1, &self->arrays);
    glDeleteBuffers(1, &self->buffer);
    ARRAY_FREE(&self->lamps);
}

void lamp_map_place(lamp_map *self, int size_px, double width_m, xyz anchor, view_block *block)
{
    /* It moves by whole texels, or the pools would shimmer. */
    double texel_m = width_m / size_px;
    self->size_px = size_px;
    self->width_m = width_m;
    block->lamp_map_area = block_vector_of(
        (xyz){-width_m / 2 - remainder(anchor.x, texel_m), -width_m / 2 - remainder(anchor.y, texel_m), 1 / width_m},
        0);
}

static void gather_lamps(lamp_map *self, const view *frame, const light_pool *pools, size_t count)
{
    self->lamps.count = 0;
    for (const light_pool *pool = pools; pool < pools + count; pool++) {
        xyz source = xyz_sub(pool->source, frame->anchor);
        if (xy_length(xy_of(source)) > self->width_m / 2 + pool->reach_m)
            continue;
        lamp_instance lamp = {block_vector_of(source, pool->reach_m), {(float)pool->beam.x, (float)pool->beam.y}, {0}};
        for (size_t i = 0; i < COUNT_OF(lamp.colour); i++)
            lamp.colour[i] = pool->colour[i] * (float)frame->darkness;
        ARRAY_PUSH(&self->lamps, lamp);
    }
}

void lamp_map_draw(lamp_map *self, const view *frame, const light_pool *pools, size_t count)
{
    gather_lamps(self, frame, pools, count);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->lamps.count * sizeof(lamp_instance)), self->lamps.items,
                 GL_STREAM_DRAW);

    surface_resize(&self->map, (surface_format){.width = self->size_px, .height = self->size_px, .colour = GL_RGBA16F});
    surface_bind(&self->map);
    glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    view_shader_use(&self->pools, 0);
    glBindVertexArray(self->arrays);
    view_blend_quads(frame, self->lamps.count, GL_ONE);

    glActiveTexture(GL_TEXTURE0 + UNIT_LAMP_MAP);
    glBindTexture(GL_TEXTURE_2D, self->map.texture);
    glActiveTexture(GL_TEXTURE0);
}

void lamp_map_draw_sheen(lamp_map *self, const view *seen_by, double road_z_m)
{
    GLuint program = view_shader_use(&self->sheen, 0);
    glUniform1f(glGetUniformLocation(program, "road_z"), (float)(road_z_m - seen_by->anchor.z));
    glBindVertexArray(self->arrays);
    view_blend_quads(seen_by, self->lamps.count, GL_ONE);
}
