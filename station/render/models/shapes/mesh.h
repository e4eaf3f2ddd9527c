/* The triangles of one model at one level of detail, in metres: x forward, y left and z up from the ground. */
#pragma once

#include "base/array.h"
#include "base/geometry.h"

#include <stdbool.h>
#include <stdint.h>

#define M_PER_CM 0.01 /* models are drawn up in centimetres */

enum {
    MODEL_LEVELS = 3 /* 0 is the finest */
};

/* The numbers of these two are also in assets/shaders/model.glsl. */
typedef enum vertex_dye {
    DYE_NONE,
    DYE_PAINT, /* the instance's colour */
    DYE_TROUSERS,
    DYE_SKIN,
    DYE_HAIR,
} vertex_dye;

typedef enum vertex_role {
    ROLE_NONE,
    ROLE_RED_LAMP,
    ROLE_AMBER_LAMP,
    ROLE_GREEN_LAMP,
    ROLE_WHITE_LAMP,
    ROLE_REVERSING_LAMP,
    ROLE_BRAKE_LAMP,
    ROLE_WHEEL,
    ROLE_CABIN, /* under the roof of the own car */
} vertex_role;

/* Five vectors, as the shaders read them. A part that goes round or swings is at
 * position + cosine * cos(phase) + sine * sin(phase), so that a whole crowd moves in one draw. */
typedef union model_vertex {
    struct {
        float position[3], side; /* 1 on the left, -1 on the right */
        float normal[3], gloss;
        float cosine[3], role;
        float sine[3], dye;
        union {
            float colour[4];
            struct {
                float uv[2];
                float swivel[2]; /* x and y of the upright axis that it steers about; zero for none */
            };
        };
    };
    float all[20];
} model_vertex;

typedef ARRAY(model_vertex) vertex_array;

typedef struct mesh {
    vertex_array vertices;
    ARRAY(uint32_t) indices;
} mesh;

/* Points in rows. Seen from the front, columns run to the right and rows run up. */
typedef struct grid {
    vertex_array points;
    size_t columns;
} grid;

static inline xyz xyz_from_floats(const float from[3])
{
    return (xyz){from[0], from[1], from[2]};
}

static inline void xyz_to_floats(xyz from, float to[3])
{
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

/* From 0xRRGGBB. */
static inline void colour_to_floats(uint32_t rgb, float to[3])
{
    xyz_to_floats(xyz_scale((xyz){rgb >> 16 & UINT8_MAX, rgb >> 8 & UINT8_MAX, rgb & UINT8_MAX}, 1.0 / UINT8_MAX), to);
}

model_vertex vertex_mix(const model_vertex *from, const model_vertex *to, double share);

/* Corners go anticlockwise. A triangle with no area is dropped. */
void mesh_add_triangle(mesh *self, const model_vertex *a, const model_vertex *b, const model_vertex *c);
void mesh_add_quad(mesh *self, const model_vertex corners[4]);
void mesh_add_flat_quad(mesh *self, const model_vertex corners[4]); /* gives it the normal of its plane */
void mesh_add_box(mesh *self, xyz low, xyz high, const model_vertex *surface);
void mesh_add_grid(mesh *self, const grid *surface, bool is_faceted);

/* Adds the reflection of `half` in the plane y = 0. Limbs swing `in_opposition`; wheels do not. */
void mesh_add_reflection(mesh *self, const mesh *half, bool in_opposition);
void mesh_add_mesh(mesh *self, const mesh *other);

/* Merges equal vertices, and orders the triangles for the vertex cache. */
void mesh_weld(mesh *self);
void mesh_free(mesh *self);

static inline size_t grid_rows(const grid *self)
{
    return self->points.count / self->columns;
}

static inline model_vertex *grid_at(const grid *self, size_t row, size_t column)
{
    return &self->points.items[row * self->columns + column];
}

void grid_read_quad(const grid *self, size_t row, size_t column, model_vertex corners[4]);

/* Gives each point the mean normal of the quads that meet at its place, also across a seam or at a pole. */
void grid_find_normals(grid *self);

/* Turns each gap between rows into `steps`, along a smooth curve through the rows. */
void grid_refine_rows(grid *self, int steps);

/* Swaps rows with columns, which also turns the surface to face the other way. */
void grid_transpose(grid *self);
