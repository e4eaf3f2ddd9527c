#include "streets/chunks.h"

#include "city/ground_tile.h"

#include <glib.h>
#include <string.h>

enum {
    MOST_TRIANGLES = 48,
    GRID_BITS = 8, /* of each coordinate in a triangle's key */
    TUNNEL_BIT = 2 * GRID_BITS,
};

static const double GRID_STEP_M = 1, GRID_MARGIN_M = 32;

typedef struct keyed_triangle {
    uint32_t key; /* its middle's place along a Z curve, so that sorting brings neighbours together */
    uint32_t corners[3];
} keyed_triangle;

typedef struct cutter {
    const scenery_mesh *mesh;
    xy origin;
    keyed_triangle *triangles; /* one for each of the mesh's */
    chunk_array *chunks;
} cutter;

static xyz position_of(const scenery_vertex *vertex)
{
    return (xyz){vertex->position[0], vertex->position[1], vertex->position[2]};
}

static uint32_t key_of(const scenery_mesh *mesh, const uint32_t *corners)
{
    uint32_t key = (uint32_t)vertex_is_in_tunnel(&mesh->vertices.items[corners[0]]) << TUNNEL_BIT;
    for (uint32_t axis = 0; axis < 2; axis++) {
        double sum_m = 0;
        for (size_t i = 0; i < 3; i++)
            sum_m += mesh->vertices.items[corners[i]].position[axis];
        uint32_t step = (uint32_t)clamp((sum_m / 3 + GRID_MARGIN_M) / GRID_STEP_M, 0, (1 << GRID_BITS) - 1);
        for (uint32_t bit = 0; bit < GRID_BITS; bit++)
            key |= (step >> bit & 1U) << (2 * bit + axis);
    }
    return key;
}

static int compare_keys(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return (int)((const keyed_triangle *)a)->key - (int)((const keyed_triangle *)b)->key;
}

static void add_chunk(const cutter *self, uint32_t first, uint32_t end)
{
    chunk made = {
        {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 3 * first, 3 * (end - first), false};
    for (uint32_t i = first; i < end; i++)
        for (size_t corner = 0; corner < 3; corner++) {
            const scenery_vertex *vertex = &self->mesh->vertices.items[self->triangles[i].corners[corner]];
            xyz at = xyz_add(position_of(vertex), xyz_at(self->origin, 0));
            made.low = (xyz){MIN(made.low.x, at.x), MIN(made.low.y, at.y), MIN(made.low.z, at.z)};
            made.high = (xyz){MAX(made.high.x, at.x), MAX(made.high.y, at.y), MAX(made.high.z, at.z)};
            made.is_underground |= vertex_is_in_tunnel(vertex);
        }
    ARRAY_PUSH(self->chunks, made);
}

/* Halves the square that the sorted triangles share, until few enough are left in each part. */
static void cut(const cutter *self, uint32_t first, uint32_t end)
{
    uint32_t differences = self->triangles[first].key ^ self->triangles[end - 1].key;
    if ((end - first <= MOST_TRIANGLES && differences >> TUNNEL_BIT == 0) || differences == 0) {
        add_chunk(self, first, end);
        return;
    }
    uint32_t top_bit = 1U << g_bit_nth_msf(differences, -1);
    uint32_t middle = first;
    while ((self->triangles[middle].key & top_bit) == 0)
        middle++;
    cut(self, first, middle);
    cut(self, middle, end);
}

chunk_set chunk_set_cut(scenery_mesh *mesh, xy origin)
{
    const uint32_t bounds[RUN_COUNT + 1] = {0, mesh->first_ground_index / 3, mesh->first_paint_index / 3,
                                            (uint32_t)(mesh->indices.count / 3)};
    g_autofree keyed_triangle *triangles = g_new0(keyed_triangle, bounds[RUN_COUNT]);
    for (size_t i = 0; i < bounds[RUN_COUNT]; i++) {
        memcpy(triangles[i].corners, &mesh->indices.items[3 * i], sizeof triangles[i].corners);
        triangles[i].key = key_of(mesh, triangles[i].corners);
    }

    chunk_set set = {.mouths = tunnel_mouths_find(mesh, origin), .tunnel_floors = tunnel_floors_find(mesh, origin)};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        if (bounds[run] == bounds[run + 1])
            continue;
        g_qsort_with_data(triangles + bounds[run], (int)(bounds[run + 1] - bounds[run]), sizeof *triangles,
                          compare_keys, NULL);
        cut(&(cutter){mesh, origin, triangles, &set.runs[run]}, bounds[run], bounds[run + 1]);
        for (size_t i = 0; i < set.runs[run].count; i++)
            set.is_underground |= set.runs[run].items[i].is_underground;
    }
    for (size_t i = 0; i < bounds[RUN_COUNT]; i++)
        memcpy(&mesh->indices.items[3 * i], triangles[i].corners, sizeof triangles[i].corners);
    return set;
}

void chunk_set_free(chunk_set *self)
{
    for (size_t run = 0; run < RUN_COUNT; run++)
        ARRAY_FREE(&self->runs[run]);
    ARRAY_FREE(&self->mouths);
    g_clear_pointer(&self->tunnel_floors, ground_tile_release);
}

/* The direction in which the distance across the stripe grows, within one triangle. */
static xy across_stripe(scenery_vertex *const corners[3])
{
    xy first = xy_of(xyz_sub(position_of(corners[1]), position_of(corners[0])));
    xy second = xy_of(xyz_sub(position_of(corners[2]), position_of(corners[0])));
    double first_m = corners[1]->uv_m[1] - corners[0]->uv_m[1];
    double second_m = corners[2]->uv_m[1] - corners[0]->uv_m[1];
    return xy_unit(xy_left(xy_sub(xy_scale(first, second_m), xy_scale(second, first_m))));
}

void mesh_aim_stripes(scenery_mesh *mesh)
{
    for (size_t i = mesh->first_paint_index; i + 2 < mesh->indices.count; i += 3) {
        const uint32_t *indices = &mesh->indices.items[i];
        scenery_vertex *vertices = mesh->vertices.items;
        scenery_vertex *const corners[3] = {&vertices[indices[0]], &vertices[indices[1]], &vertices[indices[2]]};
        xy across = across_stripe(corners);
        for (size_t corner = 0; corner < 3 && xy_length(across) > 0; corner++) {
            corners[corner]->normal[0] = (int8_t)lround(across.x * INT8_MAX);
            corners[corner]->normal[1] = (int8_t)lround(across.y * INT8_MAX);
        }
    }
}
