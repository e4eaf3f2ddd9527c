#include "roads/path.h"

#include <glib.h>

#define LEAST_STEP_M 0.05
#define HALF_STEP_RAD 0.13 /* of a curve as tight as a car can follow */
#define CORNER_CUT_M 0.4   /* how far a rounded corner may stray from the map's, to be gentler than it must */
#define GENTLE_RADIUS_M 7.0
#define LEAST_ARC_RAD 0.35
#define MOST_ARC_RAD 2.7
#define CAR_LENGTH_M 4.0

enum {
    MOST_CURVE_STEPS = 20,
    MOST_SIMPLIFY_SPAN = 256, /* points, which keeps the work in proportion to the length */
};

void path_add(path *self, xyz point)
{
    while (self->count > 0 && xy_distance(xy_of(ARRAY_LAST(self).at), xy_of(point)) < LEAST_STEP_M) {
        if (self->count == 1)
            return;
        self->count--;
    }
    double along_m = self->count > 0 ? path_length_m(self) + xy_distance(xy_of(ARRAY_LAST(self).at), xy_of(point)) : 0;
    ARRAY_PUSH(self, (city_point){point, along_m});
}

void path_reverse(path *self)
{
    for (size_t i = 0; i < self->count / 2; i++) {
        city_point kept = self->items[i];
        self->items[i] = self->items[self->count - 1 - i];
        self->items[self->count - 1 - i] = kept;
    }
    line_measure(self->items, (uint32_t)self->count);
}

void path_add_stretch(path *self, city_line line, double from_m, double to_m)
{
    /* A sliver of a segment at an end would turn the mouth, and fold the parallels behind it. */
    const double sliver_m = 0.4;
    path_add(self, line_point_at(line, from_m));
    for (uint32_t i = 0; i < line.count; i++)
        if (line.points[i].along_m > from_m + sliver_m && line.points[i].along_m < to_m - sliver_m)
            path_add(self, line.points[i].at);
    path_add(self, line_point_at(line, to_m));
}

static xyz parallel_point(city_line line, uint32_t index, double left_m)
{
    xyz at = line.points[index].at;
    return xyz_at(xy_add_scaled(xy_of(at), line_left_step(line, index), left_m), at.z);
}

void path_add_parallel(path *self, city_line line, double left_m)
{
    size_t first = self->count;
    for (uint32_t i = 0; i < line.count; i++) {
        xyz point = parallel_point(line, i, left_m);
        xy forward = xy_sub(xy_of(line.points[i].at), xy_of(line.points[i > 0 ? i - 1 : 0].at));
        /* Inside a bend tighter than the offset, the parallel would run backwards. */
        bool is_backwards = i > 0 && xy_dot(xy_sub(xy_of(point), xy_of(ARRAY_LAST(self).at)), forward) <= 0;
        if (is_backwards && i + 1 == line.count && self->count > first + 1)
            self->count--;
        if (!is_backwards || i + 1 == line.count)
            path_add(self, point);
    }
}

typedef struct cubic {
    xy points[4];
} cubic;

static xy cubic_at(const cubic *curve, double share)
{
    const xy *points = curve->points;
    xy middle = xy_mix(points[1], points[2], share);
    return xy_mix(xy_mix(xy_mix(points[0], points[1], share), middle, share),
                  xy_mix(middle, xy_mix(points[2], points[3], share), share), share);
}

/* With its ends placed evenly about the corner, this is a circular arc. */
static cubic cubic_between(xy from, xy leaving, xy to, xy arriving)
{
    double reach_m = xy_distance(from, to) / (3 * square(cos(turn_between_rad(leaving, arriving) / 4)));
    return (cubic){{from, xy_add_scaled(from, leaving, reach_m), xy_add_scaled(to, arriving, -reach_m), to}};
}

static double cubic_least_radius_m(const cubic *curve)
{
    const int steps = 12;
    double most_curvature = 0;
    xy at = cubic_at(curve, 1.0 / steps);
    xy before = xy_sub(at, curve->points[0]);
    for (int i = 2; i <= steps; i++) {
        xy after = xy_sub(cubic_at(curve, (double)i / steps), at);
        double bend = xy_distance(xy_unit(before), xy_unit(after));
        most_curvature = fmax(most_curvature, 2 * bend / (xy_length(before) + xy_length(after)));
        at = xy_add(at, after);
        before = after;
    }
    return 1 / most_curvature;
}

static void add_cubic(path *self, const cubic *curve, double tolerance_m)
{
    xy middle = xy_sub(curve->points[2], curve->points[1]);
    double turning_rad = fabs(turn_between_rad(xy_sub(curve->points[1], curve->points[0]), middle)) +
                         fabs(turn_between_rad(middle, xy_sub(curve->points[3], curve->points[2])));
    /* A chord strays from its arc by an eighth of its length times its turn. */
    double length_m = xy_distance(curve->points[0], curve->points[3]);
    int steps = (int)fmin(1 + sqrt(length_m * turning_rad / (8 * tolerance_m)), MOST_CURVE_STEPS);
    for (int i = 0; i <= steps; i++)
        path_add(self, xyz_at(cubic_at(curve, (double)i / steps), 0));
}

/* Where one end is much nearer the corner than the other, an arc and a straight are gentler than one cubic. */
static cubic choose_curve(xy from, xy leaving, xy to, xy arriving)
{
    cubic direct = cubic_between(from, leaving, to, arriving);
    double turn_rad = fabs(turn_between_rad(leaving, arriving));
    if (turn_rad < LEAST_ARC_RAD || turn_rad > MOST_ARC_RAD)
        return direct;
    double before_m = xy_cross(xy_sub(to, from), arriving) / xy_cross(leaving, arriving);
    double after_m = xy_cross(leaving, xy_sub(to, from)) / xy_cross(leaving, arriving);
    double tangent_m = fmin(before_m, after_m);
    double radius_m = tangent_m / tan(turn_rad / 2);
    if (radius_m < GENTLE_RADIUS_M && radius_m < cubic_least_radius_m(&direct))
        return direct;
    return cubic_between(xy_add_scaled(from, leaving, before_m - tangent_m), leaving,
                         xy_add_scaled(to, arriving, tangent_m - after_m), arriving);
}

void path_add_curve(path *self, line_pose from, line_pose to, double tolerance_m)
{
    path_add(self, from.at);
    size_t first = self->count - 1;
    cubic curve = choose_curve(xy_of(from.at), from.forward, xy_of(to.at), to.forward);
    add_cubic(self, &curve, tolerance_m);
    path_add(self, to.at);
    double from_m = self->items[first].along_m;
    self->items[first].at.z = from.at.z;
    for (size_t i = first + 1; i < self->count; i++)
        self->items[i].at.z =
            mix(from.at.z, to.at.z, (self->items[i].along_m - from_m) / (path_length_m(self) - from_m));
}

/* Douglas and Peucker's method. Appends the points after `first`, up to `last`. */
static void simplify_between(path *self, const city_point *points, size_t first, size_t last, double tolerance_m)
{
    size_t worst = first;
    double worst_m = tolerance_m;
    for (size_t i = first + 1; i < last; i++) {
        double share = xy_nearest_share(xy_of(points[first].at), xy_of(points[last].at), xy_of(points[i].at));
        double stray_m = xyz_length(xyz_sub(points[i].at, xyz_mix(points[first].at, points[last].at, share)));
        if (stray_m > worst_m) {
            worst_m = stray_m;
            worst = i;
        }
    }
    if (worst == first) {
        path_add(self, points[last].at);
        return;
    }
    simplify_between(self, points, first, worst, tolerance_m);
    simplify_between(self, points, worst, last, tolerance_m);
}

void path_simplify(path *self, double tolerance_m)
{
    if (self->count <= 2)
        return;
    path simple = {0};
    path_add(&simple, self->items[0].at);
    for (size_t first = 0; first + 1 < self->count; first += MOST_SIMPLIFY_SPAN)
        simplify_between(&simple, self->items, first, MIN(first + MOST_SIMPLIFY_SPAN, self->count - 1), tolerance_m);
    ARRAY_FREE(self);
    *self = simple;
}

void path_divide(path *self, double step_m)
{
    path divided = {0};
    path_add(&divided, self->items[0].at);
    for (size_t i = 1; i < self->count; i++) {
        int pieces = (int)ceil((self->items[i].along_m - self->items[i - 1].along_m) / step_m);
        for (int piece = 1; piece <= pieces; piece++)
            path_add(&divided, xyz_mix(self->items[i - 1].at, self->items[i].at, (double)piece / pieces));
    }
    ARRAY_FREE(self);
    *self = divided;
}

static xy direction_of(const path *self, size_t segment)
{
    return xy_unit(xy_sub(xy_of(self->items[segment + 1].at), xy_of(self->items[segment].at)));
}

/* The tangent of half the turn at a point: its claim on the straights beside it, for each metre of radius. */
static double sharpness_at(const path *self, size_t index)
{
    if (index == 0 || index + 1 == self->count)
        return 0;
    return tan(fmin(fabs(turn_between_rad(direction_of(self, index - 1), direction_of(self, index))), MOST_ARC_RAD) /
               2);
}

/* Two corners share the straight between them so that both get one radius. */
static double room_towards_m(const path *self, size_t index, size_t neighbour, double sharpness)
{
    const double most_share = 0.9;
    double share = sharpness / (sharpness + sharpness_at(self, neighbour));
    return fabs(self->items[neighbour].along_m - self->items[index].along_m) * clamp(share, 1 - most_share, most_share);
}

static void add_rounded_corner(path *rounded, const path *self, size_t index, double radius_m, double step_rad)
{
    double sharpness = sharpness_at(self, index);
    double turn_rad = 2 * atan(sharpness);
    if (turn_rad < step_rad) {
        path_add(rounded, self->items[index].at);
        return;
    }
    double room_m =
        fmin(room_towards_m(self, index, index - 1, sharpness), room_towards_m(self, index, index + 1, sharpness));
    double tangent_m = fmin(room_m, fmax(radius_m * sharpness, CORNER_CUT_M / tan(turn_rad / 4)));
    xy corner = xy_of(self->items[index].at);
    xy before = direction_of(self, index - 1);
    xy after = direction_of(self, index);
    cubic arc = cubic_between(xy_add_scaled(corner, before, -tangent_m), before,
                              xy_add_scaled(corner, after, tangent_m), after);
    /* The arc's own ends lie on the straights, so points at the middles of its steps are enough. */
    int steps = (int)ceil(turn_rad / step_rad);
    for (int i = 0; i < steps; i++)
        path_add(rounded, xyz_at(cubic_at(&arc, (i + 0.5) / steps), 0));
}

void path_round_corners(path *self, double radius_m, double step_rad)
{
    if (self->count <= 2)
        return;
    path rounded = {0};
    for (size_t i = 0; i < self->count; i++)
        add_rounded_corner(&rounded, self, i, radius_m, step_rad);
    ARRAY_FREE(self);
    *self = rounded;
}

/* How far the line turns at a point, either way. */
static double bend_at_rad(city_line line, uint32_t index, xy entry, xy exit)
{
    const city_point *at = &line.points[index];
    xy before =
        index == 0 ? entry : xy_scale(xy_sub(xy_of(at->at), xy_of(at[-1].at)), 1 / (at->along_m - at[-1].along_m));
    xy after = index + 1 == line.count
                   ? exit
                   : xy_scale(xy_sub(xy_of(at[1].at), xy_of(at->at)), 1 / (at[1].along_m - at->along_m));
    return 2 * asin(fmin(xy_distance(before, after) / 2, 1));
}

double line_least_radius_m(city_line line, xy entry, xy exit)
{
    double most_rad = 0;
    double window_rad = 0;
    for (uint32_t first = 0, last = 0; last < line.count; last++) {
        window_rad += bend_at_rad(line, last, entry, exit);
        while (line.points[last].along_m - line.points[first].along_m > CAR_LENGTH_M)
            window_rad -= bend_at_rad(line, first++, entry, exit);
        most_rad = fmax(most_rad, window_rad);
    }
    /* A window that starts just before a point takes in half a step more than its length holds. */
    return most_rad > HALF_STEP_RAD ? CAR_LENGTH_M / (most_rad - HALF_STEP_RAD) : INFINITY;
}

static void try_gap(segment_gap *best, xy gap, double share, double other_share)
{
    if (xy_dot(gap, gap) < best->distance_m)
        *best = (segment_gap){xy_dot(gap, gap), share, other_share};
}

segment_gap segment_gap_between(xy from, xy to, xy other_from, xy other_to)
{
    xy along = xy_sub(to, from);
    xy other_along = xy_sub(other_to, other_from);
    double share = xy_cross(xy_sub(other_from, from), other_along) / xy_cross(along, other_along);
    double other_share = xy_cross(xy_sub(other_from, from), along) / xy_cross(along, other_along);
    if (share >= 0 && share <= 1 && other_share >= 0 && other_share <= 1)
        return (segment_gap){0, share, other_share};
    segment_gap best = {INFINITY, 0, 0}; /* squared, until the end */
    for (int end = 0; end < 2; end++) {
        xy point = end ? to : from;
        other_share = xy_nearest_share(other_from, other_to, point);
        try_gap(&best, xy_sub(point, xy_mix(other_from, other_to, other_share)), end, other_share);
        point = end ? other_to : other_from;
        share = xy_nearest_share(from, to, point);
        try_gap(&best, xy_sub(point, xy_mix(from, to, share)), share, end);
    }
    best.distance_m = sqrt(best.distance_m);
    return best;
}
