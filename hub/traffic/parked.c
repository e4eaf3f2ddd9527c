#include "traffic/parked.h"

#include "city/line.h"
#include "city/lookup.h"
#include "city/road_parts.h"
#include "traffic/paint.h"

#define BAY_M 6.0
#define END_CLEAR_M 8.0 /* of junctions and crossings */
#define LANE_CLEAR_M 1.3
#define TAKEN_SHARE 0.45
#define VAN_SHARE 0.1

/* In real maps a strip can run under another road, such as a driveway. */
static bool is_in_a_lane(const city *town, const parked_car *car)
{
    const body_shape *shape = body_shape_of(car->model);
    xy forward = xy_from_heading(car->state.heading_rad);
    for (int end = -1; end <= 1; end++) {
        xyz place = xyz_at(xy_add_scaled(xy_of(car->state.position), forward, end * shape->length_m / 2),
                           car->state.position.z);
        if (city_nearest_lane(town, &(lane_query){.at = place, .reach_m = shape->width_m / 2 + LANE_CLEAR_M}).lane !=
            CITY_NONE)
            return true;
    }
    return false;
}

static parked_car park_car(const city *town, const city_road *road, const city_strip *strip, double along_m,
                           random_source *random)
{
    body_model model = random_chance(random, VAN_SHARE) ? BODY_VAN : (body_model)random_below(random, BODY_VAN);
    line_pose pose = line_pose_at(city_line_of(town, road->line), along_m);
    xy place = xy_add_scaled(xy_of(pose.at), xy_left(pose.forward), (strip->left_m + strip->right_m) / 2);
    return (parked_car){model,
                        paint_for(model, random),
                        {.position = xyz_at(place, pose.at.z + body_shape_of(model)->centre_height_m),
                         .heading_rad = xy_heading(xy_scale(pose.forward, strip->direction))}};
}

parked_cars park_cars(const city *town, uint64_t seed)
{
    parked_cars cars = {0};
    random_source random = {seed};
    for (uint32_t index = 0; index < town->road_count; index++) {
        const city_road *road = &town->roads[index];
        int bays = (int)((road->length_m - 2 * END_CLEAR_M) / BAY_M);
        for (const city_strip *strip = town->strips + road->strips.first;
             strip < town->strips + road->strips.first + road->strips.count; strip++)
            for (int bay = 0; strip->kind == STRIP_PARKING && bay < bays; bay++) {
                double along_m = END_CLEAR_M + (bay + 0.5) * BAY_M;
                if (!random_chance(&random, TAKEN_SHARE) || road_has_crossing_near(town, road, along_m, END_CLEAR_M))
                    continue;
                parked_car car = park_car(town, road, strip, along_m, &random);
                if (!is_in_a_lane(town, &car))
                    ARRAY_PUSH(&cars, car);
            }
    }
    return cars;
}
