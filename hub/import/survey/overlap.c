#include "survey/overlap.h"

#define SAMPLE_STEP_M 3.0
#define TOUCHING_M 0.5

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

height_gaps gaps_between(const piece *a, const piece *b)
{
    height_gaps gaps = {INFINITY, 0};
    if (boxes_meet(box_grown(a->box, TOUCHING_M), b->box)) {
        sample_along(&gaps, a, b);
        sample_along(&gaps, b, a);
    }
    return gaps;
}
