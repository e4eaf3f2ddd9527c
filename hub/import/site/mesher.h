/* A sector's mesh at one level of detail, while it is being made. Points are given in the city's coordinates. */
#pragma once

#include "city/scenery.h"

typedef struct tint {
    uint8_t red, green, blue;
} tint;

typedef struct finish {
    scenery_material material;
    tint tint;
    uint8_t variant;
} finish;

typedef enum mesher_run {
    RUN_STANDING,
    RUN_GROUND,
    RUN_PAINT,
    RUN_COUNT
} mesher_run;

typedef struct mesher {
    xy origin;
    scenery_mesh mesh; /* its indices stay in `runs` until the end */
    ARRAY(uint32_t) runs[RUN_COUNT];
} mesher;

/* An upright four-sided face, seen from the right of the way from `from` to `to`. */
typedef struct upright {
    xy from, to;
    double bottom_m[2], top_m[2]; /* at `from` and at `to` */
} upright;

/* Empties the mesher, and keeps its memory. */
void mesher_begin(mesher *self, xy origin);
void mesher_free(mesher *self);

/* The finished mesh, which lasts until the next mesher_begin. */
const scenery_mesh *mesher_end(mesher *self);

uint32_t mesher_add_vertex(mesher *self, finish look, xyz at, xyz normal, xy uv_m);
void mesher_add_triangle(mesher *self, mesher_run run, uint32_t a, uint32_t b, uint32_t c);

/* Joins the last `count` vertices, which go anticlockwise round a convex face. */
void mesher_add_fan(mesher *self, mesher_run run, uint32_t count);

/* `uv_m` is at the bottom of `from` and at the top of `to`. */
void mesher_add_mapped_upright(mesher *self, finish look, upright face, const xy uv_m[2]);
void mesher_add_upright(mesher *self, finish look, upright face);

/* A convex face, anticlockwise from outside, with its pattern laid on in plan. */
void mesher_add_face(mesher *self, finish look, const xyz *corners, uint32_t count);

static inline upright upright_between(xy from, xy to, double bottom_m, double top_m)
{
    return (upright){from, to, {bottom_m, bottom_m}, {top_m, top_m}};
}

/* The same face, seen from behind. */
static inline upright upright_reversed(upright face)
{
    return (upright){face.to, face.from, {face.bottom_m[1], face.bottom_m[0]}, {face.top_m[1], face.top_m[0]}};
}

/* The unit vector towards whoever sees it. */
static inline xy upright_outward(upright face)
{
    return xy_left(xy_unit(xy_sub(face.from, face.to)));
}
