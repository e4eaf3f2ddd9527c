#include "survey/ring.h"

#define LEAST_MITRE_SPREAD 0.7

plan_box ring_box(ring outline)
{
    plan_box box = EMPTY_BOX;
    for (size_t i = 0; i < outline.count; i++)
        box = box_with(box, outline.points[i]);
    return box;
}

double ring_area_m2(ring outline)
{
    double twice_m2 = 0;
    for (size_t i = 1; i + 1 < outline.count; i++)
        twice_m2 +=
            xy_cross(xy_sub(outline.points[i], outline.points[0]), xy_sub(outline.points[i + 1], outline.points[0]));
    return twice_m2 / 2;
}

int ring_winding(ring outline, xy point)
{
    int winding = 0;
    for (size_t i = 0; i < outline.count; i++)
        winding += edge_winding(outline.points[i], ring_after(outline, i), point);
    return winding;
}

static bool straddles(xy from, xy to, xy a, xy b)
{
    xy along = xy_sub(to, from);
    return xy_cross(along, xy_sub(a, from)) * xy_cross(along, xy_sub(b, from)) < 0;
}

double ring_gap_m(ring outline, xy from, xy to, double reach_m)
{
    plan_box reach = box_grown(box_between(from, to), reach_m);
    double least_m = reach_m;
    for (size_t i = 0; i < outline.count; i++) {
        xy a = outline.points[i];
        xy b = ring_after(outline, i);
        if (!boxes_meet(reach, box_between(a, b)))
            continue;
        if (straddles(from, to, a, b) && straddles(a, b, from, to))
            return 0;
        double to_ends_m = lesser(segment_gap_m(a, b, from), segment_gap_m(a, b, to));
        least_m = lesser(least_m, lesser(to_ends_m, segment_gap_m(from, to, a)));
    }
    return least_m;
}

xy right_step(xy before, xy at, xy after)
{
    xy in = xy_unit(xy_sub(at, before));
    xy out = xy_unit(xy_sub(after, at));
    xy middle = xy_unit(xy_add(in, out));
    return xy_scale(xy_left(middle),
                    -1 / greater(greater(xy_dot(middle, in), xy_dot(middle, out)), LEAST_MITRE_SPREAD));
}

bool area_holds(const osm_map *map, const osm_area *area, xy point)
{
    int winding = 0;
    for (uint32_t number = 0; number < area->rings.count; number++)
        winding += ring_winding(ring_of_area(map, area, number), point);
    return winding > 0;
}
