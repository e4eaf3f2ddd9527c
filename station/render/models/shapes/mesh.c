#include "shapes/mesh.h"

#include <glib.h>
#include <meshoptimizer.h>

#define LEAST_AREA_M2 1e-8
#define SAME_PLACE_M 1e-5

static xyz place_of(const model_vertex *vertex)
{
    return xyz_from_floats(vertex->position);
}

model_vertex vertex_mix(const model_vertex *from, const model_vertex *to, double share)
{
    model_vertex mixed;
    for (size_t i = 0; i < COUNT_OF(mixed.all); i++)
        mixed.all[i] = (float)mix(from->all[i], to->all[i], share);
    return mixed;
}

static void add_corner(mesh *self, const model_vertex *corner)
{
    ARRAY_PUSH(&self->indices, (uint32_t)self->vertices.count);
    ARRAY_PUSH(&self->vertices, *corner);
}

/* Where a turning part is with its phase at 0. */
static xyz resting_place(const model_vertex *vertex)
{
    return xyz_add(place_of(vertex), xyz_from_floats(vertex->cosine));
}

void mesh_add_triangle(mesh *self, const model_vertex *a, const model_vertex *b, const model_vertex *c)
{
    xyz twice_area =
        xyz_cross(xyz_sub(resting_place(b), resting_place(a)), xyz_sub(resting_place(c), resting_place(a)));
    if (xyz_length(twice_area) < LEAST_AREA_M2)
        return;
    add_corner(self, a);
    add_corner(self, b);
    add_corner(self, c);
}

void mesh_add_quad(mesh *self, const model_vertex corners[4])
{
    mesh_add_triangle(self, &corners[0], &corners[1], &corners[2]);
    mesh_add_triangle(self, &corners[0], &corners[2], &corners[3]);
}

static xyz normal_of_quad(const model_vertex corners[4])
{
    return xyz_unit(xyz_cross(xyz_sub(place_of(&corners[2]), place_of(&corners[0])),
                              xyz_sub(place_of(&corners[3]), place_of(&corners[1]))));
}

void mesh_add_flat_quad(mesh *self, const model_vertex corners[4])
{
    model_vertex flat[4];
    for (size_t i = 0; i < COUNT_OF(flat); i++) {
        flat[i] = corners[i];
        xyz_to_floats(normal_of_quad(corners), flat[i].normal);
    }
    mesh_add_quad(self, flat);
}

void mesh_add_box(mesh *self, xyz low, xyz high, const model_vertex *surface)
{
    /* A corner's bits choose the high x, y and z. */
    static const unsigned faces[][4] = {{1, 3, 7, 5}, {2, 0, 4, 6}, {3, 2, 6, 7},
                                        {0, 1, 5, 4}, {4, 5, 7, 6}, {2, 3, 1, 0}};
    for (size_t face = 0; face < COUNT_OF(faces); face++) {
        model_vertex corners[4];
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            unsigned bits = faces[face][i];
            corners[i] = *surface;
            xyz_to_floats((xyz){bits & 1 ? high.x : low.x, bits & 2 ? high.y : low.y, bits & 4 ? high.z : low.z},
                          corners[i].position);
        }
        mesh_add_flat_quad(self, corners);
    }
}

void grid_read_quad(const grid *self, size_t row, size_t column, model_vertex corners[4])
{
    corners[0] = *grid_at(self, row, column);
    corners[1] = *grid_at(self, row, column + 1);
    corners[2] = *grid_at(self, row + 1, column + 1);
    corners[3] = *grid_at(self, row + 1, column);
}

void mesh_add_grid(mesh *self, const grid *surface, bool is_faceted)
{
    for (size_t row = 0; row + 1 < grid_rows(surface); row++)
        for (size_t column = 0; column + 1 < surface->columns; column++) {
            model_vertex corners[4];
            grid_read_quad(surface, row, column, corners);
            (is_faceted ? mesh_add_flat_quad : mesh_add_quad)(self, corners);
        }
}

void mesh_add_mesh(mesh *self, const mesh *other)
{
    for (size_t i = 0; i < other->indices.count; i++)
        add_corner(self, &other->vertices.items[other->indices.items[i]]);
}

void mesh_add_reflection(mesh *self, const mesh *half, bool in_opposition)
{
    for (size_t i = half->indices.count; i-- > 0;) {
        model_vertex corner = half->vertices.items[half->indices.items[i]];
        corner.position[1] *= -1;
        corner.normal[1] *= -1;
        corner.side *= -1;
        corner.swivel[1] *= -1;
        if (in_opposition) {
            xyz_to_floats(xyz_scale(xyz_from_floats(corner.cosine), -1), corner.cosine);
            xyz_to_floats(xyz_scale(xyz_from_floats(corner.sine), -1), corner.sine);
        }
        add_corner(self, &corner);
    }
}

void mesh_weld(mesh *self)
{
    uint32_t *indices = self->indices.items;
    size_t index_count = self->indices.count, before = self->vertices.count;
    g_autofree unsigned *remap = g_new(unsigned, before);
    self->vertices.count =
        meshopt_generateVertexRemap(remap, indices, index_count, self->vertices.items, before, sizeof(model_vertex));
    meshopt_remapIndexBuffer(indices, indices, index_count, remap);
    meshopt_remapVertexBuffer(self->vertices.items, self->vertices.items, before, sizeof(model_vertex), remap);
    meshopt_optimizeVertexCache(indices, indices, index_count, self->vertices.count);
}

void mesh_free(mesh *self)
{
    ARRAY_FREE(&self->vertices);
    ARRAY_FREE(&self->indices);
}

/* Each pair of points is compared, which is quick for the few hundred that a grid has. */
static xyz sum_at_place(const grid *self, const xyz *sums, xyz place)
{
    xyz sum = {0};
    for (size_t i = 0; i < self->points.count; i++) {
        xyz gap = xyz_sub(place_of(&self->points.items[i]), place);
        if (xyz_dot(gap, gap) < square(SAME_PLACE_M))
            sum = xyz_add(sum, sums[i]);
    }
    return sum;
}

void grid_find_normals(grid *self)
{
    xyz *sums = g_new0(xyz, self->points.count);
    for (size_t row = 0; row + 1 < grid_rows(self); row++)
        for (size_t column = 0; column + 1 < self->columns; column++) {
            model_vertex corners[4];
            grid_read_quad(self, row, column, corners);
            for (size_t i = 0; i < COUNT_OF(corners); i++) {
                xyz *sum = &sums[(row + i / 2) * self->columns + column + i % 2];
                *sum = xyz_add(*sum, normal_of_quad(corners));
            }
        }
    for (size_t i = 0; i < self->points.count; i++) {
        model_vertex *point = &self->points.items[i];
        xyz_to_floats(xyz_unit(sum_at_place(self, sums, place_of(point))), point->normal);
    }
    g_free(sums);
}

/* Catmull and Rom's curve, in the form that leaves a constant field exactly as it is. */
static model_vertex curve_at(const grid *self, size_t row, size_t column, double share)
{
    const model_vertex *from = grid_at(self, row, column), *to = grid_at(self, row + 1, column);
    const model_vertex *before = row > 0 ? grid_at(self, row - 1, column) : NULL;
    const model_vertex *after = row + 2 < grid_rows(self) ? grid_at(self, row + 2, column) : NULL;
    model_vertex point = vertex_mix(from, to, share);
    for (size_t i = 0; i < COUNT_OF(point.all); i++) {
        double rise = (double)to->all[i] - from->all[i];
        double bend_in = before != NULL ? (from->all[i] - before->all[i] - rise) / 2 : 0;
        double bend_out = after != NULL ? (after->all[i] - to->all[i] - rise) / 2 : 0;
        point.all[i] += (float)(share * (1 - share) * (bend_in * (1 - share) - bend_out * share));
    }
    return point;
}

void grid_refine_rows(grid *self, int steps)
{
    vertex_array refined = {0};
    size_t last = grid_rows(self) - 1;
    for (size_t row = 0; row < last; row++)
        for (int step = 0; step < steps; step++)
            for (size_t column = 0; column < self->columns; column++)
                ARRAY_PUSH(&refined, curve_at(self, row, column, (double)step / steps));
    for (size_t column = 0; column < self->columns; column++)
        ARRAY_PUSH(&refined, *grid_at(self, last, column));
    ARRAY_FREE(&self->points);
    self->points = refined;
}

void grid_transpose(grid *self)
{
    grid turned = {.columns = grid_rows(self)};
    for (size_t column = 0; column < self->columns; column++)
        for (size_t row = 0; row < turned.columns; row++)
            ARRAY_PUSH(&turned.points, *grid_at(self, row, column));
    ARRAY_FREE(&self->points);
    *self = turned;
}
