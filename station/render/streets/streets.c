#include "streets/streets.h"

#include "view/view_block.h"

#include <stdlib.h>

static const double FARTHEST_OCCLUDER_M = 500;
static const double LOWEST_TUNNEL_M = 3.2;

/* Above this slope there are clouds, which a hill would hide however deep in the haze it is. */
static const double LOWEST_CLOUD_SLOPE = 0.035;

bool streets_open(streets *self, error *err)
{
    static const char *const NAMES[RUN_COUNT] = {[RUN_WALLS] = "walls", [RUN_GROUND] = "ground", [RUN_PAINT] = "paint"};
    for (size_t run = 0; run < RUN_COUNT; run++)
        if (!view_shader_open(&self->shaders[run], NAMES[run], err))
            return false;
    return true;
}

void streets_close(streets *self)
{
    for (size_t run = 0; run < RUN_COUNT; run++)
        view_shader_close(&self->shaders[run]);
    ARRAY_FREE(&self->mouths);
    ARRAY_FREE(&self->sectors);
    ARRAY_FREE(&self->chunks);
    ARRAY_FREE(&self->index_counts);
    ARRAY_FREE(&self->offsets);
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_sectors(const void *a, const void *b)
{
    return compare_numbers(((const seen_sector *)a)->distance_m, ((const seen_sector *)b)->distance_m);
}

static int compare_chunks(const void *a, const void *b)
{
    return compare_numbers(((const seen_chunk *)a)->distance_m, ((const seen_chunk *)b)->distance_m);
}

static bool is_seen(const view *seen_by, xyz low, xyz high, bool is_underground, double *distance_m)
{
    if (!view_frames_box(seen_by, low, high))
        return false;
    *distance_m = distance_to_box(seen_by->eye, low, high);
    bool stands_out = seen_by->kind == VIEW_SCREEN && high.z - seen_by->eye.z > LOWEST_CLOUD_SLOPE * *distance_m;
    if (*distance_m > seen_by->range_m && !stands_out)
        return false;
    return seen_by->horizon == NULL || is_underground || !horizon_hides(seen_by->horizon, low, high);
}

static bool is_chunk_seen(const view *seen_by, const chunk *part, double *distance_m)
{
    return is_seen(seen_by, part->low, part->high, part->is_underground, distance_m) &&
           (!part->is_underground || seen_by->mouths == NULL ||
            tunnel_mouths_reveal(seen_by->mouths, seen_by->eye, part->low, part->high));
}

static void find_sectors(streets *self, const view *seen_by)
{
    self->sectors.count = 0;
    for (size_t i = 0; self->source != NULL && i < self->source->held.count; i++) {
        const held_sector *sector = self->source->held.items[i];
        seen_sector seen = {sector, 0};
        if (is_seen(seen_by, sector->low, sector->high, sector->arriving.chunks.is_underground, &seen.distance_m))
            ARRAY_PUSH(&self->sectors, seen);
    }
    if (self->sectors.count > 0)
        qsort(self->sectors.items, self->sectors.count, sizeof *self->sectors.items, compare_sectors);
}

static bool is_solid(const held_sector *sector)
{
    return sector->arriving.arrays != 0 && (sector->fade >= 1 || sector->leaving.arrays != 0);
}

static void add_occluders(horizon *skyline, const held_sector *sector)
{
    for (size_t i = 0; i < sector->things.occluders.count; i++) {
        const scenery_occluder *occluder = &sector->things.occluders.items[i];
        xy corners[4];
        for (size_t corner = 0; corner < COUNT_OF(corners); corner++)
            corners[corner] =
                xy_add(sector->arriving.origin, (xy){occluder->corners[corner][0], occluder->corners[corner][1]});
        horizon_add(skyline, corners, occluder->top_m);
    }
}

static bool stands_in_tunnel(const chunk_set *chunks, xyz eye)
{
    for (size_t i = 0; chunks->is_underground && i < chunks->runs[RUN_GROUND].count; i++) {
        const chunk *floor = &chunks->runs[RUN_GROUND].items[i];
        if (floor->is_underground &&
            distance_to_box(eye, floor->low, xyz_add(floor->high, (xyz){0, 0, LOWEST_TUNNEL_M})) == 0)
            return true;
    }
    return false;
}

static void find_mouths(streets *self, view *seen_by)
{
    self->mouths.count = 0;
    for (size_t i = 0; i < self->sectors.count; i++) {
        const held_sector *sector = self->sectors.items[i].sector;
        const chunk_set *chunks = &sector->arriving.chunks;
        if (stands_in_tunnel(chunks, seen_by->eye))
            return;
        for (size_t j = 0; j < chunks->mouths.count; j++)
            if (view_sees_box(seen_by, chunks->mouths.items[j].low, chunks->mouths.items[j].high))
                ARRAY_PUSH(&self->mouths, chunks->mouths.items[j]);
    }
    seen_by->mouths = &self->mouths;
}

void streets_cull(streets *self, const stream *source, view *seen_by, const lens *through)
{
    self->source = source;
    find_sectors(self, seen_by);
    if (through == NULL || !horizon_begin(&self->skyline, through))
        return;
    for (size_t i = 0; i < self->sectors.count && self->sectors.items[i].distance_m < FARTHEST_OCCLUDER_M; i++)
        if (is_solid(self->sectors.items[i].sector))
            add_occluders(&self->skyline, self->sectors.items[i].sector);
    horizon_finish(&self->skyline);
    seen_by->horizon = &self->skyline;
    find_sectors(self, seen_by);
    find_mouths(self, seen_by);
}

void streets_add_fixtures(const streets *self, const view *seen_by, models *drawer)
{
    for (size_t i = 0; i < self->sectors.count; i++)
        if (self->sectors.items[i].sector->things.fixtures != NULL)
            models_add_fixtures(drawer, seen_by, self->sectors.items[i].sector->things.fixtures);
}

/* Neighbours in the index buffer are joined into one range. Returns the number of triangles. */
static size_t list_ranges(streets *self)
{
    size_t index_count = 0;
    uint32_t end = UINT32_MAX;
    self->index_counts.count = self->offsets.count = 0;
    for (const seen_chunk *seen = self->chunks.items; seen < self->chunks.items + self->chunks.count; seen++) {
        if (seen->first_index != end) {
            ARRAY_PUSH(&self->index_counts, 0);
            ARRAY_PUSH(&self->offsets, buffer_offset(seen->first_index * sizeof(uint32_t)));
        }
        ARRAY_LAST(&self->index_counts) += (GLsizei)seen->index_count;
        end = seen->first_index + seen->index_count;
        index_count += seen->index_count;
    }
    return index_count / 3;
}

/* `fade` is as fade_apply takes it in view.glsl. */
static void draw_mesh(streets *self, const view *seen_by, const sector_mesh *mesh, mesh_run run, double fade)
{
    self->chunks.count = 0;
    for (size_t i = 0; i < mesh->chunks.runs[run].count; i++) {
        const chunk *part = &mesh->chunks.runs[run].items[i];
        seen_chunk seen = {part->first_index, part->index_count, 0};
        if (is_chunk_seen(seen_by, part, &seen.distance_m))
            ARRAY_PUSH(&self->chunks, seen);
    }
    if (self->chunks.count == 0)
        return;
    /* Only walls cover one another, and the nearest first spares shading what they cover. */
    if (run == RUN_WALLS)
        qsort(self->chunks.items, self->chunks.count, sizeof *self->chunks.items, compare_chunks);
    view_count_draw(seen_by, list_ranges(self));

    bool is_dithered = fade < 1 && run != RUN_PAINT;
    GLuint program = view_shader_use(&self->shaders[run], seen_by->looks | (is_dithered ? LOOK_FADING : 0));
    glUniform3f(glGetUniformLocation(program, "sector"), (float)(mesh->origin.x - seen_by->anchor.x),
                (float)(mesh->origin.y - seen_by->anchor.y), (float)fade);
    glBindVertexArray(mesh->arrays);
    glMultiDrawElements(GL_TRIANGLES, self->index_counts.items, GL_UNSIGNED_INT, self->offsets.items,
                        (GLsizei)self->offsets.count);
}

static void draw_sector(streets *self, const view *seen_by, const held_sector *sector, mesh_run run)
{
    static const double LEAST_FADE = 1e-4; /* the sign of a zero would be lost */
    double fade = seen_by->kind == VIEW_SHADOW ? 1 : fmax(sector->fade, LEAST_FADE);
    draw_mesh(self, seen_by, &sector->arriving, run, fade);
    if (fade < 1)
        draw_mesh(self, seen_by, &sector->leaving, run, -fade);
}

void streets_draw(streets *self, const view *seen_by, mesh_run run)
{
    if (run == RUN_PAINT) {
        glEnable(GL_BLEND);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        glDepthMask(GL_FALSE);
    }
    if (run == RUN_GROUND && seen_by->is_underground)
        glDisable(GL_CULL_FACE);
    for (size_t i = 0; i < self->sectors.count; i++)
        draw_sector(self, seen_by, self->sectors.items[i].sector, run);
    if (self->source != NULL)
        draw_mesh(self, seen_by, &self->source->plain, run, 1);
    if (run == RUN_GROUND)
        glEnable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}
