/* The plane geometry of one building. */
#pragma once

#include "mosaic/mosaic.h"
#include "survey/ring.h"

/* A turned rectangle. */
typedef struct frame {
    xy middle, along; /* `along` is a unit vector, and follows the longer side */
    double half_length_m, half_width_m;
} frame;

/* A shape as its sides, with the inside on their left, and as triangles. */
typedef struct footprint {
    point_list sides;   /* in twos */
    point_list corners; /* in threes, anticlockwise */
} footprint;

/* The smallest that holds the ring and is square to one of its longer sides. */
frame frame_round(ring outline);

static inline xy frame_corner(frame box, int corner)
{
    xy half = {box.half_length_m, box.half_width_m};
    return xy_add(box.middle, xy_to_world(box_corner((plan_box){xy_scale(half, -1), half}, corner), box.along));
}

/* Copies the ring without the points that matter by less than `stray_m`. At least three are left. */
void ring_thin(ring outline, double stray_m, point_list *thinned);

enum {
    MOST_EAR_POINTS = 48
};

/* Appends triangles, as threes of indices into the ring, by clipping ears, and returns how many indices. Returns 0 for
 * a ring of over MOST_EAR_POINTS, and for most that cross themselves. */
size_t ring_triangulate(ring outline, uint8_t indices[3 * MOST_EAR_POINTS]);

/* Begins a mosaic that holds the box. Paint the shape on layer 0, and what is to be cut from it on layer 1. */
void footprint_begin_mosaic(mosaic *sheet, plan_box box);
void footprint_resolve_mosaic(mosaic *sheet);

/* Thins the resolved mosaic, and takes its shape. */
void footprint_from_mosaic(footprint *self, mosaic *sheet, double stray_m);

double footprint_area_m2(const footprint *self);

/* False unless the shape is one short ring. */
bool footprint_as_ring(const footprint *self, point_list *outline);

void footprint_free(footprint *self);
