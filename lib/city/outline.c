#include "city/outline.h"

#define ON_EDGE_M 0.01

bool outline_is_level(city_line outline)
{
    for (uint32_t i = 1; i < outline.count; i++)
        if (outline.points[i].at.z != outline.points[0].at.z)
            return false;
    return true;
}

bool outline_holds(city_line outline, xy point)
{
    int winding = 0;
    for (uint32_t i = 0, before = outline.count - 1; i < outline.count; before = i++)
        winding += edge_winding(xy_of(outline.points[before].at), xy_of(outline.points[i].at), point);
    return winding != 0;
}

/* By Floater's mean value coordinates, for a point that is inside and on no edge. */
static double inner_height_m(city_line outline, xy point)
{
    double weights = 0;
    double weighted_z_m = 0;
    xyz from = xyz_sub(outline.points[outline.count - 1].at, xyz_at(point, 0));
    for (uint32_t i = 0; i < outline.count; i++) {
        xyz to = xyz_sub(outline.points[i].at, xyz_at(point, 0));
        double from_m = xy_length(xy_of(from));
        double to_m = xy_length(xy_of(to));
        double half_tangent = xy_cross(xy_of(from), xy_of(to)) / (from_m * to_m + xy_dot(xy_of(from), xy_of(to)));
        weights += half_tangent * (1 / from_m + 1 / to_m);
        weighted_z_m += half_tangent * (from.z / from_m + to.z / to_m);
        from = to;
    }
    return weighted_z_m / weights;
}

outline_foot outline_nearest(city_line outline, xy point)
{
    const city_point *points = outline.points;
    uint32_t best = 0;
    double least_squared = INFINITY;
    for (uint32_t i = 0, before = outline.count - 1; i < outline.count; before = i++) {
        double squared = segment_squared_gap(xy_of(points[before].at), xy_of(points[i].at), point);
        best = squared < least_squared ? i : best;
        least_squared = lesser(squared, least_squared);
    }
    xyz from = points[(best > 0 ? best : outline.count) - 1].at;
    xyz nearest = xyz_mix(from, points[best].at, xy_nearest_share(xy_of(from), xy_of(points[best].at), point));
    double gap_m = sqrt(least_squared);
    if (!outline_holds(outline, point))
        return (outline_foot){gap_m, nearest};
    if (gap_m > ON_EDGE_M && !outline_is_level(outline))
        nearest.z = inner_height_m(outline, point);
    return (outline_foot){-gap_m, nearest};
}
