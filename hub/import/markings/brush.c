#include "markings/brush.h"

#define LIFT_M 0.01
#define EDGE_BAND_M 0.4
#define OVERLAP_STEP_M 3.0
#define SHORTEST_M 0.05
#define DOUBLE_SPACING 1.1 /* of the width, from the middle to that of each line */

static finish paint_of(const brush *self, bool is_yellow)
{
    return (finish){MATERIAL_PAINT, is_yellow ? YELLOW_PAINT : WHITE_PAINT, self->is_indoors ? VARIANT_INDOORS : 0};
}

static bool reaches(const brush *self, double along_m)
{
    return along_m >= self->from_m && along_m < self->to_m;
}

/* Beyond an end of the line, this goes straight on. */
static xyz point_at(const brush *self, xy place)
{
    line_pose pose = line_pose_at(self->line, place.x);
    double beyond_m = place.x - clamp(place.x, 0, line_length_m(self->line));
    return xyz_add(pose.at, xyz_at(xy_to_world((xy){beyond_m, place.y}, pose.forward), 0));
}

/* Adds the right and the left edge of a stripe at one point, joined to those before them unless `is_first`. */
static void add_rung(const brush *self, finish look, xyz middle, xy left_step, double width_m, bool is_first)
{
    for (int level = 0; level < self->level_count; level++) {
        mesher *built = &self->site->levels[level];
        uint32_t last = 0;
        for (int side = -1; side <= 1; side += 2) {
            double across_m = side * width_m / 2;
            last = mesher_add_vertex(built, look, xyz_add(middle, xyz_at(xy_scale(left_step, across_m), LIFT_M)),
                                     (xyz){0, 0, 1}, (xy){width_m / 2, across_m});
        }
        if (!is_first) {
            mesher_add_triangle(built, RUN_PAINT, last - 3, last - 1, last - 2);
            mesher_add_triangle(built, RUN_PAINT, last - 2, last - 1, last);
        }
    }
}

static void paint_straight(const brush *self, finish look, xyz from, xyz to, double width_m)
{
    xy left = xy_left(xy_unit(xy_of(xyz_sub(to, from))));
    add_rung(self, look, from, left, width_m, true);
    add_rung(self, look, to, left, width_m, false);
}

/* On the mitred parallel, so that the marks of one line keep to it round a bend. */
static void add_rung_on_parallel(const brush *self, line_style style, uint32_t segment, xy place, bool is_first)
{
    const city_point *from = &self->line.points[segment];
    double share = (place.x - from[0].along_m) / (from[1].along_m - from[0].along_m);
    xy step = xy_mix(line_left_step(self->line, segment), line_left_step(self->line, segment + 1), share);
    xyz middle = xyz_add(xyz_mix(from[0].at, from[1].at, share), xyz_at(xy_scale(step, place.y), 0));
    add_rung(self, paint_of(self, style.is_yellow), middle, step, style.width_m, is_first);
}

static void paint_stretch(const brush *self, line_style style, double left_m, double from_m, double to_m)
{
    uint32_t segment = line_segment_at(self->line, from_m);
    add_rung_on_parallel(self, style, segment, (xy){from_m, left_m}, true);
    for (; segment + 2 < self->line.count && self->line.points[segment + 1].along_m < to_m; segment++)
        add_rung_on_parallel(self, style, segment, (xy){self->line.points[segment + 1].along_m, left_m}, false);
    add_rung_on_parallel(self, style, segment, (xy){to_m, left_m}, false);
}

/* An edge line yields to any road that overlaps it, and other paint only to a greater road. */
static bool is_on_other_road(const brush *self, xy place, bool is_line)
{
    if (self->own == NULL || self->site->nearby.count == 0)
        return false;
    const city_road *own = self->own->road;
    bool is_edge = is_line && fabs(place.y) > own->half_width_m - EDGE_BAND_M;
    xyz point = point_at(self, place);
    for (size_t i = 0; i < self->site->nearby.count; i++) {
        const piece *other = self->site->nearby.items[i].piece;
        if (!box_holds(other->box, xy_of(point)))
            continue;
        bool is_greater = other->road->class != own->class ? other->road->class < own->class : other->road < own;
        if (!is_edge && !is_greater)
            continue;
        piece_foot foot = piece_nearest(other, xy_of(point));
        if (foot.gap_m < -EDGE_BAND_M && fabs(foot.at.z - point.z) < LEAST_HEADROOM_M)
            return true;
    }
    return false;
}

static void paint_mark(const brush *self, line_style style, double left_m, double from_m, double to_m)
{
    from_m = greater(from_m, self->from_m);
    to_m = lesser(to_m, self->to_m);
    if (to_m - from_m < SHORTEST_M)
        return;
    bool may_overlap = self->own != NULL && self->site->nearby.count > 0;
    int steps = may_overlap ? (int)ceil((to_m - from_m) / OVERLAP_STEP_M) : 1;
    double step_m = (to_m - from_m) / steps;
    for (int step = 0, first_clear = 0; step <= steps; step++) {
        if (step < steps && !is_on_other_road(self, (xy){from_m + (step + 0.5) * step_m, left_m}, true))
            continue;
        if (step > first_clear)
            paint_stretch(self, style, left_m, from_m + first_clear * step_m, from_m + step * step_m);
        first_clear = step + 1;
    }
}

/* Marks with half a gap at each end. */
typedef struct rhythm {
    int count;
    double period_m, mark_m, first_m;
} rhythm;

static rhythm rhythm_of(line_style style, double from_m, double to_m)
{
    if (style.gap_m == 0)
        return (rhythm){1, to_m - from_m, to_m - from_m, from_m};
    int count = (int)lrint((to_m - from_m) / (style.mark_m + style.gap_m));
    double period_m = (to_m - from_m) / MAX(count, 1);
    double mark_m = period_m * style.mark_m / (style.mark_m + style.gap_m);
    return (rhythm){count, period_m, mark_m, from_m + (period_m - mark_m) / 2};
}

static double twin_offset_m(line_style style, int twin)
{
    return style.is_double ? (2 * twin - 1) * DOUBLE_SPACING * style.width_m : 0;
}

void brush_along(const brush *self, line_style style, double left_m, double from_m, double to_m)
{
    if (style.width_m == 0 || to_m - from_m < SHORTEST_M)
        return;
    rhythm marks = rhythm_of(style, from_m, to_m);
    for (int twin = 0; twin <= style.is_double; twin++) {
        for (int i = (int)greater((self->from_m - from_m) / marks.period_m, 0); i < marks.count; i++) {
            double start_m = marks.first_m + i * marks.period_m;
            if (start_m >= self->to_m)
                break;
            paint_mark(self, style, left_m + twin_offset_m(style, twin), start_m, start_m + marks.mark_m);
        }
    }
}

void brush_across(const brush *self, line_style style, double along_m, double left_m, double right_m)
{
    if (!reaches(self, along_m))
        return;
    rhythm marks = rhythm_of(style, right_m, left_m);
    for (int twin = 0; twin <= style.is_double; twin++) {
        for (int i = 0; i < marks.count; i++) {
            xy start = {along_m + twin_offset_m(style, twin), marks.first_m + i * marks.period_m};
            paint_straight(self, paint_of(self, style.is_yellow), point_at(self, start),
                           point_at(self, (xy){start.x, start.y + marks.mark_m}), style.width_m);
        }
    }
}

void brush_stripe(const brush *self, xy from, xy to, double width_m)
{
    if (reaches(self, mix(from.x, to.x, 0.5)) && !is_on_other_road(self, xy_mix(from, to, 0.5), false))
        paint_straight(self, paint_of(self, false), point_at(self, from), point_at(self, to), width_m);
}

void brush_shape(const brush *self, xy place, int direction, const xy *corners, uint32_t count)
{
    if (!reaches(self, place.x) || is_on_other_road(self, place, false))
        return;
    xy forward = xy_scale(line_pose_at(self->line, place.x).forward, direction);
    xy middle = xy_of(point_at(self, place));
    mesher *built = &self->site->levels[0];
    for (uint32_t i = 0; i < count; i++) {
        double z_m = line_point_at(self->line, place.x + direction * corners[i].x).z + LIFT_M;
        mesher_add_vertex(built, paint_of(self, false), xyz_at(xy_add(middle, xy_to_world(corners[i], forward)), z_m),
                          (xyz){0, 0, 1}, (xy){0, 0});
    }
    mesher_add_fan(built, RUN_PAINT, count);
}
