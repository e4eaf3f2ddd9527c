#include "motion/recover.h"

#include "base/array.h"
#include "city/lookup.h"
#include "motion/course.h"

#define NEAR_M 60.0
#define FAR_M 3000.0
#define STRIDE_M 2.0
#define IN_PLACE_M 1.5 /* a car this near its lane is stuck on it, so it is moved on */
#define MOVED_ON_M 6.0
#define CLEAR_M 7.0    /* from other bodies' ends */
#define CLEAR_S 3.0    /* and from where they are about to be */
#define RUN_OUT_M 12.0 /* the lane must go on for this far */
#define MOST_STRIDES 150
#define STRAIGHT_COSINE 0.97

typedef struct lane_spot {
    uint32_t lane;
    double along_m;
} lane_spot;

static line_pose pose_of(const city *town, lane_spot spot)
{
    return line_pose_at(city_line_of(town, town->lanes[spot.lane].line), spot.along_m);
}

/* False at a dead end. */
static bool walk_on(const city *town, lane_spot *spot, double distance_m, random_source *random)
{
    spot->along_m += distance_m;
    while (spot->along_m > town->lanes[spot->lane].length_m) {
        spot->along_m -= fmax(town->lanes[spot->lane].length_m, STRIDE_M / MOST_STRIDES);
        spot->lane = course_roam_from(town, spot->lane, random);
        if (spot->lane == CITY_NONE)
            return false;
    }
    return true;
}

static bool is_clear(xyz place, const road_user *others, size_t other_count)
{
    for (size_t i = 0; i < other_count; i++) {
        if (others[i].model >= BODY_COUNT)
            continue;
        xyz now = others[i].state.position;
        xyz soon = xyz_add(now, xyz_scale(others[i].state.velocity, CLEAR_S));
        xyz nearest = xyz_mix(now, soon, xy_nearest_share(xy_of(now), xy_of(soon), xy_of(place)));
        if (xyz_length(xyz_sub(nearest, place)) < CLEAR_M + body_shape_of(others[i].model)->length_m / 2)
            return false;
    }
    return true;
}

/* On a road and not in a junction, fairly straight under the car, and with somewhere to go. */
static bool is_fit_to_stand(const city *town, lane_spot spot)
{
    const city_lane *lane = &town->lanes[spot.lane];
    xy before = pose_of(town, (lane_spot){spot.lane, spot.along_m - STRIDE_M}).forward;
    xy after = pose_of(town, (lane_spot){spot.lane, spot.along_m + STRIDE_M}).forward;
    return !lane_is_movement(lane) && spot.along_m >= STRIDE_M && xy_dot(before, after) > STRAIGHT_COSINE &&
           (lane->next.count > 0 || spot.along_m + RUN_OUT_M < lane->length_m);
}

static bool find_spot(const city *town, const lane_query *query, const road_user *others, size_t other_count,
                      city_place *found)
{
    lane_match match = city_nearest_lane(town, query);
    if (match.lane == CITY_NONE)
        return false;
    random_source random = {hash_bytes(0, &query->at, sizeof query->at)};
    lane_spot spot = {match.lane, match.foot.along_m};
    double stride_m = match.foot.distance_m < IN_PLACE_M ? MOVED_ON_M : 0;
    for (int i = 0; i < MOST_STRIDES && walk_on(town, &spot, stride_m, &random); i++) {
        line_pose pose = pose_of(town, spot);
        if (is_fit_to_stand(town, spot) && is_clear(pose.at, others, other_count)) {
            *found = (city_place){pose.at, xy_heading(pose.forward)};
            return true;
        }
        stride_m = STRIDE_M;
    }
    return false;
}

void vehicle_recover(vehicle *car, const city *town, const ground *land, const road_user *others, size_t other_count)
{
    xyz at = car->body.position;
    xy forward = car->body.level_forward;
    const lane_query queries[] = {
        {.at = at, .forward = forward, .reach_m = NEAR_M},
        {.at = at, .forward = xy_scale(forward, -1), .reach_m = NEAR_M, .is_roads_only = true},
        {.at = at, .reach_m = FAR_M, .required = LANE_CORE, .is_roads_only = true},
    };
    city_place place = city_start_place(town, 0);
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        if (find_spot(town, &queries[i], others, other_count, &place))
            break;
    vehicle_place(car, land, place.at, place.heading_rad, 0);
}
