/* Walking along the lines of roads and lanes. Nothing here allocates. */
#pragma once

#include "city/box.h"
#include "city/city.h"

#include <float.h>

/* At least two points, with no two in a row alike. */
typedef struct city_line {
    const city_point *points;
    uint32_t count;
} city_line;

typedef struct line_pose {
    xyz at;
    xy forward; /* a unit vector */
} line_pose;

typedef struct line_foot {
    double along_m;
    double offset_m;   /* of the point, to the left of the line */
    double distance_m; /* in plan; more than the offset's size only past an end or outside a corner */
    line_pose pose;
} line_foot;

static inline city_line city_line_of(const city *self, city_span span)
{
    return (city_line){self->points + span.first, span.count};
}

static inline double line_length_m(city_line line)
{
    return line.points[line.count - 1].along_m;
}

/* From a point to a segment. It has no branch, because searches ask it of every segment: a share held to between 0
 * and 1 is (|share| - |share - 1| + 1) / 2. */
static inline double segment_squared_gap(xy from, xy to, xy point)
{
    xy along = xy_sub(to, from);
    xy gap = xy_sub(point, from);
    double share = xy_dot(gap, along) / (xy_dot(along, along) + DBL_MIN);
    gap = xy_add_scaled(gap, along, (fabs(share - 1) - fabs(share) - 1) / 2);
    return xy_dot(gap, gap);
}

/* In all three, `along_m` is held to the line's ends. */
uint32_t line_segment_at(city_line line, double along_m);
line_pose line_pose_at(city_line line, double along_m);
xyz line_point_at(city_line line, double along_m); /* spares the direction's square root */

/* Where the line comes nearest to `point`, in plan. */
line_foot line_nearest(city_line line, xy point);

/* The step from a line's point to the parallel line one metre to its left: mitred at a corner, square at an end.
 * Lanes, kerbs and the mouths of junctions all lie on such parallels of their road's line. */
xy line_left_step(city_line line, uint32_t index);

/* Sets each point's `along_m`. */
void line_measure(city_point *points, uint32_t count);
