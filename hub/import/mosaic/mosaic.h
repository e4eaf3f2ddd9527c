/* Paints overlapping outlines on a square, and gives the visible result as triangles with no gap and no overlap.
 *
 * It does in one constrained Delaunay triangulation what would otherwise be a union and a difference for each layer and
 * a triangulation for each piece. Outlines may cross themselves and each other, and may reach far outside the square.
 * Points are rounded to MOSAIC_STEP_M, so that every test of a side is exact.
 *
 *     mosaic_begin, mosaic_add_ring..., mosaic_resolve, then mosaic_simplify as often as wanted. */
#pragma once

#include "base/array.h"
#include "base/geometry.h"
#include "base/random.h"

#include <stdbool.h>
#include <stdint.h>

#define MOSAIC_STEP_M (1.0 / 256)
#define MOSAIC_LARGEST_M 30000.0

enum {
    MOSAIC_LAYERS = 16,
    MOSAIC_OUTSIDE = 255, /* the colour of triangles that are beyond the square, or no longer in use */
    MOSAIC_NONE = -1,
};

/* For each layer, how many of its outlines lie round a place. */
typedef int8_t mosaic_windings __attribute__((vector_size(MOSAIC_LAYERS)));

typedef struct mosaic_vertex {
    int32_t x, y;              /* in steps from the square's corner */
    int32_t edge;              /* one that starts here; MOSAIC_NONE once the vertex is removed */
    float z_m;                 /* the caller's to set, before simplifying */
    float strayed_m, sagged_m; /* how far simplifying has moved the outlines and the heights near it */
    bool is_settled;           /* nothing round it has changed since simplifying last tried it */
} mosaic_vertex;

/* Triangle t has the edges 3t, 3t + 1 and 3t + 2, anticlockwise. */
typedef struct mosaic_edge {
    int32_t from; /* a vertex */
    int32_t twin; /* the same edge, the other way, in the next triangle */
    int32_t wall; /* 0 for none; else on an outline, and entering here adds changes[wall] or takes changes[-wall] */
} mosaic_edge;

typedef struct mosaic_stroke {
    int32_t from, to; /* vertices */
    int32_t wall;
} mosaic_stroke;

/* The zero value is ready for mosaic_begin, and one mosaic may be used again and again. */
typedef struct mosaic {
    xy corner;
    int32_t side; /* in steps */
    bool has_relief;
    ARRAY(mosaic_vertex) vertices;
    ARRAY(mosaic_edge) edges;
    ARRAY(uint8_t) colours; /* of each triangle */

    ARRAY(mosaic_windings) changes, windings;
    mosaic_windings corner_windings;
    ARRAY(mosaic_stroke) strokes, crossed;
    ARRAY(int32_t) pending;
    int32_t last_edge, idle_bends;
    random_source random;
} mosaic;

/* The corner and the side must be whole numbers of steps, and the side at most MOSAIC_LARGEST_M. With
 * `has_relief`, more care goes into the shapes of the triangles. */
void mosaic_begin(mosaic *self, xy corner, double side_m, bool has_relief);
void mosaic_free(mosaic *self);

/* A layer covers whatever more of its anticlockwise rings than of its clockwise rings lie round. */
void mosaic_add_ring(mosaic *self, int layer, const xy *points, size_t count);

/* A ring that goes up one side of a band and down the other, point for point. Where the band folds over itself, round a
 * tight bend, it still covers, and takes nothing away from the rest of its layer. */
void mosaic_add_band(mosaic *self, int layer, const xy *points, size_t count);

/* A vertex on no outline, to carry a height. */
void mosaic_add_point(mosaic *self, xy point);

/* Colours each triangle, from the set of layers that cover it: bit n is layer n. */
void mosaic_resolve(mosaic *self, uint8_t (*colour_of)(unsigned layers));

/* Gives each hair-thin triangle the colour beside it, where that is one that `fills`. */
void mosaic_fill_cracks(mosaic *self, bool (*fills)(uint8_t colour));

/* Removes vertices, while no border between colours strays by more than `stray_m` in all, and no height by more than
 * `sag_m`. The square's rim keeps its shape and its heights, so that it still meets its neighbours. */
void mosaic_simplify(mosaic *self, double stray_m, double sag_m);

/* The colour at a point, and its height there. */
uint8_t mosaic_colour_at(mosaic *self, xy point, double *z_m);

static inline int32_t mosaic_next(int32_t edge)
{
    return (uint32_t)edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline int32_t mosaic_previous(int32_t edge)
{
    return (uint32_t)edge % 3 == 0 ? edge + 2 : edge - 1;
}

/* Of the triangle on the edge's left. */
static inline uint8_t mosaic_colour_of(const mosaic *self, int32_t edge)
{
    return self->colours.items[(uint32_t)edge / 3];
}

static inline xyz mosaic_position(const mosaic *self, int32_t vertex)
{
    const mosaic_vertex *at = &self->vertices.items[vertex];
    return (xyz){self->corner.x + at->x * MOSAIC_STEP_M, self->corner.y + at->y * MOSAIC_STEP_M, at->z_m};
}
