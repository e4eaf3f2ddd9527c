#include "buildings/footprint.h"

#include <string.h>

#define LONG_SIDE_SHARE 0.6 /* of the longest */
#define FLAT_M2 1e-6

enum {
    MOST_FRAMES_TRIED = 4
};

static frame frame_along(ring outline, xy along)
{
    plan_box box = EMPTY_BOX;
    for (size_t i = 0; i < outline.count; i++)
        box = box_with(box, xy_to_local(xy_sub(outline.points[i], outline.points[0]), along));
    xy middle = xy_add(outline.points[0], xy_to_world(box_middle(box), along));
    xy half = xy_scale(xy_sub(box.high, box.low), 0.5);
    return half.x >= half.y ? (frame){middle, along, half.x, half.y} : (frame){middle, xy_left(along), half.y, half.x};
}

frame frame_round(ring outline)
{
    xy longest = {FLAT_M2, 0};
    for (size_t i = 0; i < outline.count; i++) {
        xy side = xy_sub(ring_after(outline, i), outline.points[i]);
        if (xy_dot(side, side) > xy_dot(longest, longest))
            longest = side;
    }
    frame best = frame_along(outline, xy_unit(longest));
    int tried = 1;
    for (size_t i = 0; i < outline.count && tried < MOST_FRAMES_TRIED; i++) {
        xy side = xy_sub(ring_after(outline, i), outline.points[i]);
        xy local = xy_to_local(side, best.along);
        bool is_square_to_best = fabs(local.x * local.y) < xy_dot(side, side) / 20;
        if (is_square_to_best || xy_dot(side, side) < square(LONG_SIDE_SHARE) * xy_dot(longest, longest))
            continue;
        frame next = frame_along(outline, xy_unit(side));
        if (next.half_length_m * next.half_width_m < best.half_length_m * best.half_width_m)
            best = next;
        tried++;
    }
    return best;
}

static size_t farthest_from(ring outline, xy point)
{
    size_t farthest = 0;
    for (size_t i = 1; i < outline.count; i++)
        if (xy_distance(outline.points[i], point) > xy_distance(outline.points[farthest], point))
            farthest = i;
    return farthest;
}

static xy point_round(ring outline, size_t index)
{
    return outline.points[index < outline.count ? index : index - outline.count];
}

/* Douglas and Peucker's method. Appends what is kept from `first` up to just before `last`. */
static void thin_between(ring outline, size_t first, size_t last, double stray_m, point_list *thinned)
{
    size_t worst = first;
    double worst_m = stray_m;
    for (size_t i = first + 1; i < last; i++) {
        double gap_m = segment_gap_m(point_round(outline, first), point_round(outline, last), point_round(outline, i));
        if (gap_m > worst_m) {
            worst_m = gap_m;
            worst = i;
        }
    }
    if (worst == first) {
        ARRAY_PUSH(thinned, point_round(outline, first));
        return;
    }
    thin_between(outline, first, worst, stray_m, thinned);
    thin_between(outline, worst, last, stray_m, thinned);
}

void ring_thin(ring outline, double stray_m, point_list *thinned)
{
    size_t one = farthest_from(outline, outline.points[0]);
    size_t other = farthest_from(outline, outline.points[one]);
    size_t first = MIN(one, other);
    size_t last = MAX(one, other);
    thinned->count = 0;
    thin_between(outline, first, last, stray_m, thinned);
    thin_between(outline, last, first + outline.count, stray_m, thinned);
    if (thinned->count >= MIN(outline.count, 4))
        return;
    thinned->count = 0;
    for (size_t i = 0; i < outline.count; i++)
        ARRAY_PUSH(thinned, outline.points[i]);
}

static double turn_m2(xy a, xy b, xy c)
{
    return xy_cross(xy_sub(b, a), xy_sub(c, a));
}

static bool is_empty_ear(ring outline, const uint8_t *left, size_t count, const xy corners[3])
{
    for (size_t i = 0; i < count; i++) {
        xy point = outline.points[left[i]];
        if (turn_m2(corners[0], corners[1], point) > FLAT_M2 && turn_m2(corners[1], corners[2], point) > FLAT_M2 &&
            turn_m2(corners[2], corners[0], point) > -FLAT_M2)
            return false;
    }
    return true;
}

size_t ring_triangulate(ring outline, uint8_t indices[3 * MOST_EAR_POINTS])
{
    if (outline.count > MOST_EAR_POINTS)
        return 0;
    uint8_t left[MOST_EAR_POINTS];
    for (size_t i = 0; i < outline.count; i++)
        left[i] = (uint8_t)i;
    size_t made = 0;
    size_t refused = 0;
    for (size_t count = outline.count, at = 1; count >= 3; at %= count) {
        const uint8_t ear[] = {left[at > 0 ? at - 1 : count - 1], left[at], left[at + 1 < count ? at + 1 : 0]};
        const xy corners[] = {outline.points[ear[0]], outline.points[ear[1]], outline.points[ear[2]]};
        double turn = turn_m2(corners[0], corners[1], corners[2]);
        if (turn < -FLAT_M2 || (turn > FLAT_M2 && !is_empty_ear(outline, left, count, corners))) {
            if (++refused >= count)
                return 0;
            at++;
            continue;
        }
        for (size_t i = 0; i < 3 && turn > FLAT_M2; i++)
            indices[made++] = ear[i];
        count--;
        memmove(left + at, left + at + 1, count - at);
        refused = 0;
    }
    return made;
}

void footprint_begin_mosaic(mosaic *sheet, plan_box box)
{
    xy corner = {floor(box.low.x) - 1, floor(box.low.y) - 1};
    double side_m = ceil(greater(box.high.x - corner.x, box.high.y - corner.y)) + 1;
    mosaic_begin(sheet, corner, lesser(side_m, MOSAIC_LARGEST_M), false);
}

static uint8_t is_in_shape(unsigned layers)
{
    return layers == 1;
}

void footprint_resolve_mosaic(mosaic *sheet)
{
    mosaic_resolve(sheet, is_in_shape);
}

void footprint_from_mosaic(footprint *self, mosaic *sheet, double stray_m)
{
    mosaic_simplify(sheet, stray_m, 0);
    self->sides.count = self->corners.count = 0;
    for (int32_t edge = 0; edge < (int32_t)sheet->edges.count; edge++) {
        if (mosaic_colour_of(sheet, edge) != 1)
            continue;
        xy from = xy_of(mosaic_position(sheet, sheet->edges.items[edge].from));
        int32_t twin = sheet->edges.items[edge].twin;
        ARRAY_PUSH(&self->corners, from);
        if (mosaic_colour_of(sheet, twin) != 1) {
            ARRAY_PUSH(&self->sides, from);
            ARRAY_PUSH(&self->sides, xy_of(mosaic_position(sheet, sheet->edges.items[twin].from)));
        }
    }
}

double footprint_area_m2(const footprint *self)
{
    double area_m2 = 0;
    for (size_t i = 0; i + 2 < self->corners.count; i += 3)
        area_m2 += ring_area_m2((ring){self->corners.items + i, 3});
    return area_m2;
}

static size_t side_after(const footprint *self, size_t side)
{
    const xy *ends = self->sides.items;
    size_t next = 0;
    while (next + 2 < self->sides.count && (ends[next].x != ends[side + 1].x || ends[next].y != ends[side + 1].y))
        next += 2;
    return next;
}

bool footprint_as_ring(const footprint *self, point_list *outline)
{
    size_t count = self->sides.count / 2;
    if (count < 3 || count > MOST_EAR_POINTS)
        return false;
    outline->count = 0;
    size_t side = 0;
    do {
        ARRAY_PUSH(outline, self->sides.items[side]);
        side = side_after(self, side);
    } while (side != 0 && outline->count < count);
    return side == 0 && outline->count == count;
}

void footprint_free(footprint *self)
{
    ARRAY_FREE(&self->sides);
    ARRAY_FREE(&self->corners);
}
