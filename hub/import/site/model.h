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

typedef enum model_run {
    RUN_STANDING,
    RUN_GROUND,
    RUN_PAINT,
    RUN_COUNT
} model_run;

typedef struct model {
    xy origin;
    scenery_mesh mesh; /* its indices stay in `runs` until the end */
    ARRAY(uint32_t) runs[RUN_COUNT];
} model;

/* An upright four-sided face, seen from the right of the way from `from` to `to`. */
typedef struct upright {
    xy from, to;
    double bottom_m[2], top_m[2]; /* at `from` and at `to` */
} upright;

/* Empties the model, and keeps its memory. */
void model_begin(model *self, xy origin);
void model_free(model *self);

/* The finished mesh, which lasts until the next model_begin. */
const scenery_mesh *model_end(model *self);

uint32_t model_add_vertex(model *self, finish look, xyz at, xyz normal, xy uv_m);
void model_add_triangle(model *self, model_run run, uint32_t a, uint32_t b, uint32_t c);

/* Joins the last `count` vertices, which go anticlockwise round a convex face. */
void model_add_fan(model *self, model_run run, uint32_t count);

/* `uv_m` is at the bottom of `from` and at the top of `to`. */
void model_add_mapped_upright(model *self, finish look, upright face, const xy uv_m[2]);
void model_add_upright(model *self, finish look, upright face);

/* A convex face, anticlockwise from outside, with its pattern laid on in plan. */
void model_add_face(model *self, finish look, const xyz *corners, uint32_t count);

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
