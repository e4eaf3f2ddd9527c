#include "site/mesher.h"

#include <string.h>

#define LEAST_HEIGHT_M 0.002

static int8_t normal_byte(double component)
{
    return (int8_t)(component * INT8_MAX + copysign(0.5, component));
}

void mesher_begin(mesher *self, xy origin)
{
    self->origin = origin;
    self->mesh.vertices.count = 0;
    for (int run = 0; run < RUN_COUNT; run++)
        self->runs[run].count = 0;
}

void mesher_free(mesher *self)
{
    scenery_mesh_free(&self->mesh);
    for (int run = 0; run < RUN_COUNT; run++)
        ARRAY_FREE(&self->runs[run]);
}

const scenery_mesh *mesher_end(mesher *self)
{
    scenery_mesh *mesh = &self->mesh;
    mesh->first_ground_index = (uint32_t)self->runs[RUN_STANDING].count;
    mesh->first_paint_index = mesh->first_ground_index + (uint32_t)self->runs[RUN_GROUND].count;
    ARRAY_RESERVE(&mesh->indices, mesh->first_paint_index + self->runs[RUN_PAINT].count);
    mesh->indices.count = 0;
    for (int run = 0; run < RUN_COUNT; run++) {
        if (self->runs[run].count > 0)
            memcpy(mesh->indices.items + mesh->indices.count, self->runs[run].items,
                   self->runs[run].count * sizeof(uint32_t));
        mesh->indices.count += self->runs[run].count;
    }
    return mesh;
}

uint32_t mesher_add_vertex(mesher *self, finish look, xyz at, xyz normal, xy uv_m)
{
    ARRAY_RESERVE(&self->mesh.vertices, self->mesh.vertices.count + 1);
    self->mesh.vertices.items[self->mesh.vertices.count] = (scenery_vertex){
        .position = {(float)(at.x - self->origin.x), (float)(at.y - self->origin.y), (float)at.z},
        .uv_m = {(float)uv_m.x, (float)uv_m.y},
        .normal = {normal_byte(normal.x), normal_byte(normal.y), normal_byte(normal.z)},
        .material = (uint8_t)look.material,
        .tint = {look.tint.red, look.tint.green, look.tint.blue},
        .variant = look.variant,
    };
    return (uint32_t)self->mesh.vertices.count++;
}

void mesher_add_triangle(mesher *self, mesher_run run, uint32_t a, uint32_t b, uint32_t c)
{
    ARRAY_RESERVE(&self->runs[run], self->runs[run].count + 3);
    uint32_t *corners = self->runs[run].items + self->runs[run].count;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    self->runs[run].count += 3;
}

void mesher_add_fan(mesher *self, mesher_run run, uint32_t count)
{
    uint32_t first = (uint32_t)self->mesh.vertices.count - count;
    for (uint32_t i = first + 1; i + 1 < first + count; i++)
        mesher_add_triangle(self, run, first, i, i + 1);
}

void mesher_add_mapped_upright(mesher *self, finish look, upright face, const xy uv_m[2])
{
    bool has_start = face.top_m[0] - face.bottom_m[0] > LEAST_HEIGHT_M;
    bool has_end = face.top_m[1] - face.bottom_m[1] > LEAST_HEIGHT_M;
    if (!has_start && !has_end)
        return;
    xyz normal = xyz_at(upright_outward(face), 0);
    double span_m = face.top_m[1] - face.bottom_m[0];
    double stretch = fabs(span_m) > LEAST_HEIGHT_M ? (uv_m[1].y - uv_m[0].y) / span_m : 1;
    const xyz corners[] = {xyz_at(face.from, face.bottom_m[0]), xyz_at(face.to, face.bottom_m[1]),
                           xyz_at(face.to, face.top_m[1]), xyz_at(face.from, face.top_m[0])};
    for (int i = 0; i < 4; i++) {
        xy uv = {uv_m[i == 1 || i == 2].x, uv_m[0].y + (corners[i].z - face.bottom_m[0]) * stretch};
        if ((i != 2 || has_end) && (i != 3 || has_start))
            mesher_add_vertex(self, look, corners[i], normal, uv);
    }
    mesher_add_fan(self, RUN_STANDING, 2U + has_start + has_end);
}

void mesher_add_upright(mesher *self, finish look, upright face)
{
    /* So that the joints of a long wall carry on from face to face. A kerb follows its road instead. */
    bool is_coursed = look.material == MATERIAL_CONCRETE || look.material == MATERIAL_TUNNEL;
    double foot_m = is_coursed ? 0 : face.bottom_m[0];
    xy uv_m[] = {{0, face.bottom_m[0] - foot_m}, {xy_distance(face.from, face.to), face.top_m[1] - foot_m}};
    mesher_add_mapped_upright(self, look, face, uv_m);
}

void mesher_add_face(mesher *self, finish look, const xyz *corners, uint32_t count)
{
    xyz normal = xyz_unit(xyz_cross(xyz_sub(corners[1], corners[0]), xyz_sub(corners[2], corners[0])));
    for (uint32_t i = 0; i < count; i++)
        mesher_add_vertex(self, look, corners[i], normal, xy_sub(xy_of(corners[i]), self->origin));
    mesher_add_fan(self, RUN_STANDING, count);
}
