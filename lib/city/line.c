#include "city/line.h"

#include "base/array.h"

/* A hairpin's mitre would reach far from the line, so it is held to twice the offset. */
#define LEAST_MITRE_SPREAD 0.5

static inline xy segment_direction(city_line line, uint32_t segment)
{
    return xy_unit(xy_sub(xy_of(line.points[segment + 1].at), xy_of(line.points[segment].at)));
}

static inline line_pose pose_on_segment(city_line line, uint32_t segment, double share)
{
    return (line_pose){xyz_mix(line.points[segment].at, line.points[segment + 1].at, share),
                       segment_direction(line, segment)};
}

uint32_t line_segment_at(city_line line, double along_m)
{
    return (uint32_t)BISECT(i, line.count - 2, line.points[i + 1].along_m <= along_m);
}

static inline double share_of_segment(city_line line, uint32_t segment, double along_m)
{
    double length_m = line.points[segment + 1].along_m - line.points[segment].along_m;
    return length_m > 0 ? clamp((along_m - line.points[segment].along_m) / length_m, 0, 1) : 0;
}

line_pose line_pose_at(city_line line, double along_m)
{
    uint32_t segment = line_segment_at(line, along_m);
    return pose_on_segment(line, segment, share_of_segment(line, segment, along_m));
}

xyz line_point_at(city_line line, double along_m)
{
    uint32_t segment = line_segment_at(line, along_m);
    return xyz_mix(line.points[segment].at, line.points[segment + 1].at, share_of_segment(line, segment, along_m));
}

line_foot line_nearest(city_line line, xy point)
{
    uint32_t segment = 0;
    double least_squared = INFINITY;
    for (uint32_t i = 0; i + 1 < line.count; i++) {
        double squared = segment_squared_gap(xy_of(line.points[i].at), xy_of(line.points[i + 1].at), point);
        segment = squared < least_squared ? i : segment;
        least_squared = lesser(squared, least_squared);
    }
    double share = xy_nearest_share(xy_of(line.points[segment].at), xy_of(line.points[segment + 1].at), point);
    line_pose pose = pose_on_segment(line, segment, share);
    return (line_foot){
        .along_m = mix(line.points[segment].along_m, line.points[segment + 1].along_m, share),
        .offset_m = xy_cross(pose.forward, xy_sub(point, xy_of(pose.at))),
        .distance_m = sqrt(least_squared),
        .pose = pose,
    };
}

xy line_left_step(city_line line, uint32_t index)
{
    xy before = segment_direction(line, index > 0 ? index - 1 : 0);
    xy after = segment_direction(line, index + 1 < line.count ? index : index - 1);
    return xy_scale(xy_left(xy_add(before, after)), 1 / fmax(1 + xy_dot(before, after), LEAST_MITRE_SPREAD));
}

void line_measure(city_point *points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        points[i].along_m =
            i == 0 ? 0 : points[i - 1].along_m + xy_distance(xy_of(points[i - 1].at), xy_of(points[i].at));
}
