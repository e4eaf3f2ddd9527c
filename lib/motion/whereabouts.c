#include "motion/whereabouts.h"

#include <glib.h>

#define ROUTE_LANES_SEARCHED 16
#define WRONG_WAY_M 6.0 /* how much further off a lane seems when it runs the other way */
#define CORE_PREFERENCE_M 1.2
#define LOOK_M 60.0
#define FAR_LANE_M 3000.0

xyz whereabouts_rear_axle(const vehicle *car)
{
    xyz mount = car->wheels[WHEEL_REAR_LEFT].mount;
    return xyz_add(car->body.position, chassis_to_world(&car->body, (xyz){mount.x, 0, mount.z}));
}

lane_match whereabouts_on_route(const course *way, const vehicle *car, size_t *route_index)
{
    xyz place = whereabouts_rear_axle(car);
    lane_match best = {.lane = CITY_NONE};
    double best_m = INFINITY;
    size_t end = MIN(way->route_count, *route_index + ROUTE_LANES_SEARCHED);
    for (size_t i = *route_index; i < end; i++) {
        line_foot foot = line_nearest(city_line_of(way->town, way->town->lanes[way->route[i]].line), xy_of(place));
        double cost_m = foot.distance_m + fabs(foot.pose.at.z - place.z) +
                        WRONG_WAY_M * (1 - xy_dot(foot.pose.forward, car->body.level_forward)) / 2;
        if (cost_m < best_m) {
            best_m = cost_m;
            best = (lane_match){way->route[i], foot};
            *route_index = i;
        }
    }
    return best;
}

/* On open ground it makes for a road that lies ahead, and so does not turn across whoever started beside it. */
static lane_match nearest_from_afar(const city *town, const vehicle *car)
{
    xyz from = whereabouts_rear_axle(car);
    for (int look = 0; look * LOOK_M < FAR_LANE_M; look++) {
        xy place = xy_add_scaled(xy_of(from), car->body.level_forward, look * LOOK_M);
        lane_match match = city_nearest_lane(
            town, &(lane_query){.at = xyz_at(place, from.z), .reach_m = LOOK_M, .is_roads_only = true});
        if (match.lane != CITY_NONE)
            return match;
    }
    return city_nearest_lane(town, &(lane_query){.at = from, .reach_m = FAR_LANE_M, .is_roads_only = true});
}

lane_match whereabouts_to_roam(const city *town, const vehicle *car)
{
    lane_query query = {.at = whereabouts_rear_axle(car), .forward = car->body.level_forward, .reach_m = NEAR_LANE_M};
    lane_match any = city_nearest_lane(town, &query);
    query.required = LANE_CORE;
    lane_match core = city_nearest_lane(town, &query);
    if (core.lane != CITY_NONE && core.foot.distance_m < any.foot.distance_m + CORE_PREFERENCE_M &&
        xy_dot(core.foot.pose.forward, query.forward) > 0)
        return core;
    return any.lane != CITY_NONE ? any : nearest_from_afar(town, car);
}
