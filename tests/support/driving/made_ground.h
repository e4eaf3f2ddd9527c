/* Ground that a test lays out by hand. */
#pragma once

#include "city/ground.h"

/* A ground of the given triangles and walls, all loaded. Away from the triangles it is level asphalt at height 0. */
ground *ground_make(const ground_triangle *triangles, size_t triangle_count, const ground_wall *walls,
                    size_t wall_count);
