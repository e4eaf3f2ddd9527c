/* The constrained Delaunay triangulation under a mosaic. Private to this folder. */
#pragma once

#include "mosaic/mosaic.h"

enum {
    FRAME_VERTICES = 4,            /* far outside the square, so that every other vertex has triangles all round it */
    FIRST_CORNER = FRAME_VERTICES, /* the square's corners follow, anticlockwise from the south-west */
    FIRST_FREE_VERTEX = FIRST_CORNER + 4,

    /* The first entries of `changes`: none, then one for each layer, then the rim, which changes nothing. */
    FIRST_LAYER_WALL = 1,
    RIM_WALL = FIRST_LAYER_WALL + MOSAIC_LAYERS,
};

/* Twice the triangle's area: positive when c is to the left of the way from a to b. */
static inline int64_t turn_of(const mosaic_vertex *a, const mosaic_vertex *b, const mosaic_vertex *c)
{
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
}

static inline mosaic_vertex *start_of(const mosaic *self, int32_t edge)
{
    return &self->vertices.items[self->edges.items[edge].from];
}

static inline int32_t twin_of(const mosaic *self, int32_t edge)
{
    return self->edges.items[edge].twin;
}

/* The next edge, anticlockwise, that starts at the same vertex. */
static inline int32_t spoke_after(const mosaic *self, int32_t edge)
{
    return twin_of(self, mosaic_previous(edge));
}

static inline bool is_on_rim(const mosaic *self, const mosaic_vertex *point)
{
    return point->x == 0 || point->y == 0 || point->x == self->side || point->y == self->side;
}

static inline mosaic_windings change_of(const mosaic *self, int32_t wall)
{
    return wall >= 0 ? self->changes.items[wall] : -self->changes.items[-wall];
}

/* The frame and the square's corners. */
void triangulation_begin(mosaic *self);

/* An edge of a triangle that holds the point, which must lie in the square. */
int32_t triangulation_locate(mosaic *self, const mosaic_vertex *point);

/* Returns the new vertex, or one that is already there or very near. */
int32_t triangulation_insert(mosaic *self, int32_t x, int32_t y);

/* Lays each of `strokes` as a chain of edges, with a new vertex where two cross. */
void triangulation_lay_strokes(mosaic *self);

/* Flips each `pending` edge that is not Delaunay. With relief it goes on to all that this disturbs, since a long thin
 * triangle would cut across a crest; on the level, one round is enough, at a third of the cost. */
void triangulation_ease(mosaic *self);

/* The height at a point, in the plane of a triangle. */
double plane_height(const mosaic_vertex *a, const mosaic_vertex *b, const mosaic_vertex *c, const mosaic_vertex *point);
