#include "survey/overlap.h"

#define SAMPLE_STEP_M 3.0
#define TOUCHING_M 0.5

/* The gaps in height that are looked for. */
typedef struct gap_range {
    double least_m, most_m;
} gap_range;

static bool may_have_gap(const piece *other, double low_z_m, double high_z_m, gap_range wanted)
{
    return greater(high_z_m - other->low_z_m, other->high_z_m - low_z_m) >= wanted.least_m &&
           greater(low_z_m - other->high_z_m, other->low_z_m - high_z_m) <= wanted.most_m;
}

static bool has_gap_at(const piece *other, xy point, double z_m, gap_range wanted)
{
    if (!boxes_meet(other->box, box_around(point, TOUCHING_M)) || !may_have_gap(other, z_m, z_m, wanted))
        return false;
    piece_foot foot = piece_nearest(other, point);
    double gap_m = fabs(foot.at.z - z_m);
    return foot.beyond_m < TOUCHING_M && gap_m >= wanted.least_m && gap_m <= wanted.most_m;
}

static bool has_gap_along(const piece *walked, const piece *other, gap_range wanted)
{
    double left_m = walked->half_width_m + walked->left_verge_m;
    double right_m = walked->half_width_m + walked->right_verge_m;
    plan_box reach = box_grown(other->box, greater(left_m, right_m) + TOUCHING_M);
    for (uint32_t i = 0; i + 1 < walked->line.count; i++) {
        xyz from = walked->line.points[i].at;
        xyz to = walked->line.points[i + 1].at;
        if (!boxes_meet(reach, box_between(xy_of(from), xy_of(to))))
            continue;
        xy left = xy_left(xy_unit(xy_of(xyz_sub(to, from))));
        int steps = 1 + (int)(xy_distance(xy_of(from), xy_of(to)) / SAMPLE_STEP_M);
        for (int step = 0; step <= steps; step++) {
            xyz middle = xyz_mix(from, to, (double)step / steps);
            /* Past the first segment, its start is the end of the one before. */
            if (((i == 0 || step > 0) && has_gap_at(other, xy_of(middle), middle.z, wanted)) ||
                has_gap_at(other, xy_add_scaled(xy_of(middle), left, -right_m), middle.z, wanted) ||
                (piece_is_ribbon(walked) &&
                 has_gap_at(other, xy_add_scaled(xy_of(middle), left, left_m), middle.z, wanted)))
                return true;
        }
    }
    return false;
}

bool pieces_overlap_with_gap(const piece *a, const piece *b, double least_m, double most_m)
{
    gap_range wanted = {least_m, most_m};
    return boxes_meet(box_grown(a->box, TOUCHING_M), b->box) && may_have_gap(b, a->low_z_m, a->high_z_m, wanted) &&
           (has_gap_along(a, b, wanted) || has_gap_along(b, a, wanted));
}
