/* Where along a journey a hazard can be staged. */

#include "city/road_parts.h"
#include "lesson/state.h"

#define SEARCH_STRIDE_M 3.0
#define JUNCTION_CLEAR_M 12.0
#define LANE_EDGE_OVERHANG_M 0.05
#define LEAST_LANE_HALF_M 1.5
#define KERB_GAP_M 0.05
#define INTRUSION_M 0.35   /* into the lane, of a vehicle that is wider than its bay */
#define PASSING_ROOM_M 2.9 /* of road, beside one that stands in a lane */
#define PASSING_RUN_M 30.0 /* of road before and after it, to pull out and in again */
#define PASSING_GAP_M 1.6  /* from its side to the middle of a car that goes round it */
#define STRAIGHT_RAD 0.15
#define BETTER_WORTH_M 400.0      /* a better place to stand is preferred, if it comes within this */
#define CLEAR_LANE_WORTH_M 1200.0 /* likewise, to one in a lane */
#define SQUARE_COSINE 0.6
#define LEAST_CROSSING_ROAD_M 30.0

/* Where a parked vehicle would stand, from worst to best. */
typedef enum footing {
    FOOTING_NONE,
    FOOTING_NO_ROOM, /* it would shut the road */
    FOOTING_LANE,    /* against the kerb, where others must go round it */
    FOOTING_VERGE,
    FOOTING_BAY /* or a shoulder, or the edge of a wide road */
} footing;

/* To the side of a body that stands against the kerb, from the line. */
static double kerbside_inner_m(roadside beside, body_model model)
{
    return beside.kerb_m - KERB_GAP_M - body_shape_of(model)->width_m;
}

static bool has_bay(roadside beside, body_model model)
{
    return kerbside_inner_m(beside, model) >= fmax(beside.lanes_m, LEAST_LANE_HALF_M) - INTRUSION_M;
}

static footing footing_at(const journey *way, double along_m, int side)
{
    roadside beside = roadside_at(way, along_m, side);
    if (!beside.is_open)
        return FOOTING_NONE;
    if (has_bay(beside, BODY_VAN))
        return FOOTING_BAY;
    if (beside.pavement_m == beside.kerb_m)
        return FOOTING_VERGE;
    const journey_leg *leg = journey_leg_at(way, along_m);
    double to_junction_m = fmin(along_m - leg->start_m, leg->start_m + journey_lane_of(way, leg)->length_m - along_m);
    double left_over_m = kerbside_inner_m(beside, BODY_VAN) + roadside_at(way, along_m, -side).lanes_m;
    return to_junction_m >= PASSING_RUN_M && left_over_m >= PASSING_ROOM_M ? FOOTING_LANE : FOOTING_NO_ROOM;
}

double site_aside_left_m(const journey *way, double along_m, int side, body_model model)
{
    roadside beside = roadside_at(way, along_m, side);
    double inner_m = fmax(beside.lanes_m - LANE_EDGE_OVERHANG_M, LEAST_LANE_HALF_M);
    if (has_bay(beside, model))
        inner_m = fmin(inner_m, kerbside_inner_m(beside, model));
    return side * (inner_m + body_shape_of(model)->width_m / 2);
}

double site_stand_left_m(const journey *way, double along_m, int side, body_model model)
{
    roadside beside = roadside_at(way, along_m, side);
    if (has_bay(beside, model) || beside.pavement_m == beside.kerb_m)
        return site_aside_left_m(way, along_m, side, model);
    return side * (kerbside_inner_m(beside, model) + body_shape_of(model)->width_m / 2);
}

double site_wait_left_m(const journey *way, double along_m, int side, body_model model)
{
    return footing_at(way, along_m, side) == FOOTING_NO_ROOM ? site_aside_left_m(way, along_m, side, model)
                                                             : site_stand_left_m(way, along_m, side, model);
}

double site_passing_left_m(int side, double inner_m)
{
    return inner_m >= LEAST_LANE_HALF_M - INTRUSION_M ? 0 : side * (inner_m - PASSING_GAP_M);
}

bool site_is_plain_approach(const journey *way, double along_m, double sight_m)
{
    xy forward = journey_pose_at(way, along_m).forward;
    for (int step = 1; step * SEARCH_STRIDE_M <= sight_m; step++)
        if (xy_dot(journey_pose_at(way, along_m - step * SEARCH_STRIDE_M).forward, forward) < cos(STRAIGHT_RAD))
            return false;
    for (const journey_leg *leg = journey_leg_at(way, along_m - sight_m); leg < journey_leg_at(way, along_m); leg++)
        if (lane_is_movement(journey_lane_of(way, leg)) && journey_lane_of(way, leg)->control != CONTROL_PRIORITY)
            return false;
    return journey_leg_at(way, along_m)->from_lane == journey_leg_at(way, along_m)->lane;
}

static bool is_near_crossing(const journey *way, const city_lane *lane, double along_m)
{
    const city_road *road = &way->town->roads[lane->road];
    line_foot foot = line_nearest(city_line_of(way->town, road->line), xy_of(journey_pose_at(way, along_m).at));
    return road_has_crossing_near(way->town, road, foot.along_m, JUNCTION_CLEAR_M);
}

/* The first place that is as good as `wanted`, or else the best soon after the first that is better than `refused`. */
static double find_footing(const journey *way, double from_m, double to_m, int side, double sight_m, footing refused,
                           footing wanted)
{
    double best_m = NAN;
    footing best = refused;
    for (int step = 0; best < wanted && from_m + step * SEARCH_STRIDE_M <= to_m; step++) {
        double along_m = from_m + step * SEARCH_STRIDE_M;
        const journey_leg *leg = journey_leg_at(way, along_m);
        const city_lane *lane = journey_lane_of(way, leg);
        if (lane_is_movement(lane) || along_m < leg->start_m + JUNCTION_CLEAR_M ||
            along_m > leg->start_m + lane->length_m - JUNCTION_CLEAR_M)
            continue;
        footing found = footing_at(way, along_m, side);
        if (found > best && site_is_plain_approach(way, along_m, sight_m) && !is_near_crossing(way, lane, along_m)) {
            best = found;
            best_m = along_m;
            to_m = fmin(to_m, along_m + (found == FOOTING_LANE ? CLEAR_LANE_WORTH_M : BETTER_WORTH_M));
        }
    }
    return best_m;
}

double site_find_straight(const journey *way, double from_m, double to_m, int side, double sight_m)
{
    return find_footing(way, from_m, to_m, side, sight_m, FOOTING_NONE, FOOTING_NO_ROOM);
}

double site_find_stand(const journey *way, double from_m, double to_m, int side, double sight_m)
{
    return find_footing(way, from_m, to_m, side, sight_m, FOOTING_NO_ROOM, FOOTING_BAY);
}

static bool find_crosser(const journey *way, const journey_leg *leg, int side, crossing_site *found)
{
    const city *town = way->town;
    const city_lane *own = journey_lane_of(way, leg);
    xy forward = journey_pose_at(way, leg->start_m).forward;
    *found = (crossing_site){.leg = leg, .other = CITY_NONE};
    for (uint32_t index = 0; index < own->conflicts.count; index++) {
        const city_conflict *conflict = &town->conflicts[own->conflicts.first + index];
        const city_lane *other = &town->lanes[conflict->other];
        xy coming = xy_to_local(line_pose_at(city_line_of(town, other->line), 0).forward, forward);
        int from_side = coming.y < 0 ? 1 : -1;
        bool must_wait = own->signal_group != CITY_NONE ? other->signal_group != CITY_NONE : !conflict->gives_way;
        bool is_fit = must_wait && fabs(coming.x) < SQUARE_COSINE && side != -from_side && other->turn != TURN_BACK &&
                      !(other->flags & (LANE_TIGHT | LANE_PRIVATE)) &&
                      town->lanes[other->from].length_m >= LEAST_CROSSING_ROAD_M;
        if (is_fit && (found->other == CITY_NONE || other->turn < town->lanes[found->other].turn))
            *found = (crossing_site){leg, conflict->other, from_side};
    }
    return found->other != CITY_NONE;
}

bool site_find_crossing(const journey *way, double from_m, double to_m, int side, double sight_m, bool needs_signals,
                        crossing_site *found)
{
    for (const journey_leg *leg = journey_leg_at(way, from_m), *last = journey_leg_at(way, to_m); leg <= last; leg++) {
        const city_lane *lane = journey_lane_of(way, leg);
        bool may_flow = needs_signals ? lane->control == CONTROL_SIGNAL : lane->control == CONTROL_PRIORITY;
        if (lane_is_movement(lane) && lane->turn == TURN_STRAIGHT && may_flow && leg->start_m >= from_m &&
            way->town->junctions[lane->junction].kind != JUNCTION_ROUNDABOUT &&
            site_is_plain_approach(way, leg->start_m - 1, sight_m) && find_crosser(way, leg, side, found))
            return true;
    }
    return false;
}
