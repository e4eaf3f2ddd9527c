#include "models/model.h"

#include "draw/attributes.h"
#include "shapes/parts.h"

#include <glib.h>

#define FADE_LENGTH 0.25 /* as a share of the distance at which a fade begins */

enum {
    FIRST_INSTANCE_ATTRIBUTE = sizeof(model_vertex) / sizeof(float[4])
};

static GLuint create_buffer(GLenum target, size_t size, const void *bytes)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

void model_add_level(model *self, mesh *shape, double step_error_m)
{
    mesh_weld(shape);
    self->step_errors_m[self->level_count] = step_error_m;
    model_level *level = &self->levels[self->level_count++];
    level->triangle_count = shape->indices.count / 3;
    glGenVertexArrays(1, &level->vertex_array);
    glBindVertexArray(level->vertex_array);
    level->indices =
        create_buffer(GL_ELEMENT_ARRAY_BUFFER, shape->indices.count * sizeof(uint32_t), shape->indices.items);
    level->vertices =
        create_buffer(GL_ARRAY_BUFFER, shape->vertices.count * sizeof(model_vertex), shape->vertices.items);
    attributes_take_vectors(0, sizeof(model_vertex), false);
    level->instances = create_buffer(GL_ARRAY_BUFFER, 0, NULL);
    attributes_take_vectors(FIRST_INSTANCE_ATTRIBUTE, sizeof(instance), true);
    glBindVertexArray(0);
    mesh_free(shape);
}

bool model_load_parts(model *self, const char *name, const double step_errors_m[MODEL_LEVELS], error *err)
{
    for (int level = 0; level < MODEL_LEVELS && step_errors_m[level] > 0; level++) {
        mesh shape = {0};
        if (!parts_build(name, level, &shape, err)) {
            mesh_free(&shape);
            return false;
        }
        model_add_level(self, &shape, step_errors_m[level]);
    }
    return true;
}

void model_release(model *self)
{
    for (size_t i = 0; i < self->level_count; i++) {
        model_level *level = &self->levels[i];
        const GLuint buffers[] = {level->vertices, level->indices, level->instances};
        glDeleteVertexArrays(1, &level->vertex_array);
        glDeleteBuffers(COUNT_OF(buffers), buffers);
        ARRAY_FREE(&level->gathered);
    }
    *self = (model){0};
}

instance instance_at(const view *seen_by, const pose *place)
{
    xyz x = place->forward, y = place->left, z = place->up, at = xyz_sub(place->at, seen_by->anchor);
    return (instance){.rows = {{(float)x.x, (float)y.x, (float)z.x, (float)at.x},
                               {(float)x.y, (float)y.y, (float)z.y, (float)at.y},
                               {(float)x.z, (float)y.z, (float)z.z, (float)at.z}},
                      .fade = 1};
}

/* From 0 where a level's error first falls within the tolerance, to 1 where the next has taken over. */
static double step_progress(const model *self, const view *seen_by, size_t level, double distance_m)
{
    double beyond = distance_m * seen_by->tolerance_px / (self->step_errors_m[level] * seen_by->focal_px) - 1;
    return seen_by->has_no_fades ? beyond > 0 : clamp(beyond / FADE_LENGTH, 0, 1);
}

static void keep(model *self, size_t level, const instance *copy, double fade)
{
    if (level >= self->level_count || fade == 0)
        return;
    ARRAY_PUSH(&self->levels[level].gathered, *copy);
    ARRAY_LAST(&self->levels[level].gathered).fade = (float)fade;
}

void model_gather_level(model *self, size_t level, const instance *copy)
{
    keep(self, MIN(level, self->level_count - 1), copy, copy->fade);
}

void model_gather(model *self, const view *seen_by, double distance_m, const instance *copy)
{
    if (seen_by->kind == VIEW_SHADOW) {
        model_gather_level(self, 1, copy);
        return;
    }
    for (size_t level = 0; level < self->level_count; level++) {
        double progress = step_progress(self, seen_by, level, distance_m);
        if (progress == 1)
            continue;
        /* One dither pattern cannot both change levels and bring a thing in, so the second comes first. */
        bool is_crossing = progress > 0 && copy->fade == 1;
        keep(self, level, copy, is_crossing ? 1 - progress : copy->fade);
        if (is_crossing)
            keep(self, level + 1, copy, progress - 1);
        return;
    }
}

double model_presence(const model *self, const view *seen_by, double distance_m)
{
    return 1 - step_progress(self, seen_by, self->level_count - 1, distance_m);
}

/* From the view's anchor, which is by the eye. */
static float square_distance(const instance *copy)
{
    return copy->rows[0][3] * copy->rows[0][3] + copy->rows[1][3] * copy->rows[1][3];
}

static int nearest_first(const void *a, const void *b)
{
    return (square_distance(a) > square_distance(b)) - (square_distance(a) < square_distance(b));
}

void model_draw(model *self, const view *seen_by, view_shader *shader)
{
    for (size_t i = 0; i < self->level_count; i++) {
        model_level *level = &self->levels[i];
        if (level->gathered.count == 0)
            continue;
        qsort(level->gathered.items, level->gathered.count, sizeof(instance), nearest_first);
        /* Always the variant that can fade: to compile a second one in mid drive would cost a frame. */
        view_shader_use(shader, seen_by->looks | LOOK_FADING);
        glBindVertexArray(level->vertex_array);
        glBindBuffer(GL_ARRAY_BUFFER, level->instances);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(level->gathered.count * sizeof(instance)), level->gathered.items,
                     GL_STREAM_DRAW);
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * level->triangle_count), GL_UNSIGNED_INT, NULL,
                                (GLsizei)level->gathered.count);
        view_count_draw(seen_by, level->triangle_count * level->gathered.count);
        level->gathered.count = 0;
    }
    glBindVertexArray(0);
}
