#include "surfaces/sheets.h"

#define SAMPLE_STEP_M 3.0
#define TOUCHING_M 1.0
#define ONE_SURFACE_M 0.35 /* overlapping roads that differ by no more than this are blended */

/* The least and the most difference in height where two pieces overlap. */
typedef struct height_gaps {
    double least_m, most_m;
} height_gaps;

static void sample(height_gaps *gaps, const piece *other, xyz point)
{
    if (!boxes_meet(other->box, box_around(xy_of(point), TOUCHING_M)))
        return;
    piece_foot foot = piece_nearest(other, xy_of(point));
    if (foot.beyond_m < TOUCHING_M) {
        gaps->least_m = lesser(gaps->least_m, fabs(foot.at.z - point.z));
        gaps->most_m = greater(gaps->most_m, fabs(foot.at.z - point.z));
    }
}

static void sample_along(height_gaps *gaps, const piece *walked, const piece *other)
{
    for (uint32_t i = 0; i + 1 < walked->line.count; i++) {
        xyz from = walked->line.points[i].at;
        xyz to = walked->line.points[i + 1].at;
        xy left = xy_left(xy_unit(xy_of(xyz_sub(to, from))));
        int steps = 1 + (int)(xy_distance(xy_of(from), xy_of(to)) / SAMPLE_STEP_M);
        for (int step = 0; step <= steps; step++) {
            xyz middle = xyz_mix(from, to, (double)step / steps);
            sample(gaps, other,
                   xyz_add(middle, xyz_at(xy_scale(left, -walked->half_width_m - walked->right_verge_m), 0)));
            if (piece_is_ribbon(walked))
                sample(gaps, other,
                       xyz_add(middle, xyz_at(xy_scale(left, walked->half_width_m + walked->left_verge_m), 0)));
            sample(gaps, other, middle);
        }
    }
}

static height_gaps gaps_between(const piece *a, const piece *b)
{
    height_gaps gaps = {INFINITY, 0};
    if (boxes_meet(box_grown(a->box, TOUCHING_M), b->box)) {
        sample_along(&gaps, a, b);
        sample_along(&gaps, b, a);
    }
    return gaps;
}

static bool sheet_can_take(const site *self, int sheet, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (self->pieces.items[i].sheet == sheet &&
            gaps_between(self->pieces.items[i].piece, self->pieces.items[index].piece).most_m > ONE_SURFACE_M)
            return false;
    return true;
}

int sheets_assign(site *self)
{
    int count = 1;
    for (size_t i = 0; i < self->pieces.count; i++) {
        if (self->pieces.items[i].piece->structure == ON_GROUND)
            continue;
        int sheet = GROUND_SHEET + 1;
        while (!sheet_can_take(self, sheet, i))
            sheet++;
        self->pieces.items[i].sheet = sheet;
        count = MAX(count, sheet + 1);
    }
    return count;
}

bool sheet_is_in_way_of(const site *self, int sheet, const piece *road)
{
    for (size_t i = 0; i < self->pieces.count; i++)
        if (self->pieces.items[i].sheet == sheet &&
            gaps_between(self->pieces.items[i].piece, road).least_m < LEAST_HEADROOM_M)
            return true;
    return false;
}
