/* One sector's triangles and walls, filed in a grid for quick questions. */
#pragma once

#include "city/box.h"
#include "city/ground.h"

typedef struct ground_tile ground_tile;

/* Copies what it is given. */
ground_tile *ground_tile_create(const ground_triangle *triangles, size_t triangle_count, const ground_wall *walls,
                                size_t wall_count);

/* A tile lasts until its creator, and each who acquired it, has released it. For one thread only. */
ground_tile *ground_tile_acquire(ground_tile *self);
void ground_tile_release(ground_tile *self);

/* Replaces `best`, which may be NULL, with any triangle under `near` that suits it better, as ground_at defines. */
const ground_triangle *ground_tile_find(const ground_tile *self, xyz near, const ground_triangle *best);

size_t ground_tile_walls_near(const ground_tile *self, xyz near, double radius_m, ground_wall *walls, size_t capacity);

ground_point ground_triangle_point(const ground_triangle *triangle, xy place);
