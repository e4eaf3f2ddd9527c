/* What a car touches: the very triangles and walls that are drawn at the finest level.
 *
 * Two threads share a ground. One calls ground_load_around, which reads the city and allocates. Others ask, and
 * never lock, wait or allocate. One thread may also do both. */
#pragma once

#include "base/error.h"
#include "base/geometry.h"

#include <stddef.h>

typedef struct city city;
typedef struct ground ground;

#define GROUND_STEP_M 1.0     /* a surface further than this above the asker is a deck overhead */
#define GROUND_LOADED_M 150.0 /* ground_load_around covers at least this radius */

typedef enum ground_surface {
    SURFACE_ASPHALT, /* roads and car parks */
    SURFACE_SETTS,
    SURFACE_GRAVEL,
    SURFACE_PAVEMENT,
    SURFACE_GRASS,
    SURFACE_WATER,
    SURFACE_COUNT
} ground_surface;

typedef struct ground_point {
    double height_m;
    xyz normal;
    ground_surface surface;
    bool is_known; /* false where nothing is loaded yet: the answer is then level asphalt at the asker's height */
} ground_point;

/* An upright face. Its open side is to the right of the way from `from` to `to`, as with an anticlockwise outline. */
typedef struct ground_wall {
    xy from, to;
    double bottom_m, top_m;
} ground_wall;

typedef struct ground_triangle {
    xyz corners[3]; /* anticlockwise from above */
    ground_surface surface;
} ground_triangle;

/* The city must outlive the ground. NULL on failure. */
ground *ground_open(const city *town, error *err);

void ground_free(ground *self);

/* Loads what lies near the place and drops what lies far. Costs next to nothing when that is so already. */
bool ground_load_around(ground *self, xy place, error *err);

/* Of the surfaces at most GROUND_STEP_M above `near`, the nearest to it, or if there is none, the lowest. So give it a
 * point near the road, such as a wheel's hub, and it keeps to that level under bridges and in tunnels. */
ground_point ground_at(const ground *self, xyz near);

/* Fills `walls` with up to `capacity` walls that come within `radius_m` of `near` in plan, and that stand in the way of
 * a body there: they reach above near.z, and begin less than GROUND_STEP_M above it. Returns how many. */
size_t ground_walls_near(const ground *self, xyz near, double radius_m, ground_wall *walls, size_t capacity);

static inline bool ground_is_road(ground_surface surface)
{
    return surface <= SURFACE_GRAVEL;
}
