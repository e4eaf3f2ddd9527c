/* Lines under construction. A path is always measured, and has no two points in a row alike. */
#pragma once

#include "base/array.h"
#include "city/line.h"

typedef ARRAY(city_point) path;

static inline city_line path_line(const path *self)
{
    return (city_line){self->items, (uint32_t)self->count};
}

static inline double path_length_m(const path *self)
{
    return self->count > 0 ? ARRAY_LAST(self).along_m : 0;
}

/* A point within a few centimetres of the last one takes its place, unless that is the first. */
void path_add(path *self, xyz point);
void path_reverse(path *self);

/* Each appends. */
void path_add_stretch(path *self, city_line line, double from_m, double to_m);
void path_add_parallel(path *self, city_line line, double left_m);

/* The gentlest simple curve that leaves one pose and arrives at the other, rising evenly. */
void path_add_curve(path *self, line_pose from, line_pose to, double tolerance_m);

/* Drops the points that stray from a straight by less than `tolerance_m`, in height or in plan. */
void path_simplify(path *self, double tolerance_m);

/* Adds points until none is more than `step_m` from the next. */
void path_divide(path *self, double step_m);

/* Rounds each corner, to at least `radius_m` where there is room, so that none turns by more than `step_rad`. */
void path_round_corners(path *self, double radius_m, double step_rad);

/* The tightest bend, taken over a car's length, of a line that is entered and left in these directions. The two halves
 * of a swerve add up. */
double line_least_radius_m(city_line line, xy entry, xy exit);

/* Where two segments come nearest in plan. */
typedef struct segment_gap {
    double distance_m;
    double share, other_share;
} segment_gap;

segment_gap segment_gap_between(xy from, xy to, xy other_from, xy other_to);

/* From one unit direction to another: positive to the left. */
static inline double turn_between_rad(xy from, xy to)
{
    return xy_heading(xy_to_local(to, from));
}
