#include "support/driving/tour.h"

#include "city/lookup.h"
#include "city/route.h"
#include "import/resolve.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>

static const double WHEELBASE_M = 4, START_REACH_M = 2000;

const char *studio_city_path(const char *city_name)
{
    error err;
    g_autofree char *path = city_resolve(city_name, &err);
    assert_that(path != NULL, "%s", err.message);
    return text_of("%s", path);
}

city *studio_city(const char *city_name)
{
    error err;
    city *town = city_open(studio_city_path(city_name), &err);
    assert_that(town != NULL, "%s", err.message);
    return town;
}

tour tour_make(const city *town, double length_m, uint64_t seed)
{
    city_place start = city_start_place(town, 0);
    lane_query query = {start.at, xy_from_heading(start.heading_rad), START_REACH_M, LANE_CORE, true};
    uint32_t lane = city_nearest_lane(town, &query).lane;
    assert_that(lane != CITY_NONE, "the city has no lane to tour");

    random_source random = {seed};
    ARRAY(city_point) points = {0};
    for (double covered_m = 0; covered_m < length_m + 2 * WHEELBASE_M;) {
        city_line line = city_line_of(town, town->lanes[lane].line);
        for (uint32_t i = points.count == 0 ? 0 : 1; i < line.count; i++)
            ARRAY_PUSH(&points, line.points[i]);
        covered_m += line_length_m(line);
        lane = city_random_successor(town, lane, &random);
    }
    line_measure(points.items, (uint32_t)points.count);
    return (tour){points.items, (uint32_t)points.count};
}

city_place tour_place(const tour *self, double along_m)
{
    city_line line = {self->points, self->count};
    xyz back = line_pose_at(line, along_m).at;
    xyz front = line_pose_at(line, along_m + WHEELBASE_M).at;
    return (city_place){xyz_mix(back, front, 0.5), xy_heading(xy_of(xyz_sub(front, back)))};
}
