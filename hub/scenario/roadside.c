#include "scenario/roadside.h"

#include "city/scenery.h"

#include <string.h>

#define KERB_CLIMB_M 0.8 /* over which a body that crosses the kerb rises */

enum {
    MOST_ADDED_LANES = 600,
    MOST_RING_LANES = 32
};

roadside roadside_at(const journey *way, double along_m, int side)
{
    const city *town = way->town;
    const city_lane *lane = journey_lane_of(way, journey_leg_at(way, along_m));
    if (lane_is_movement(lane))
        return (roadside){0};
    const city_road *road = &town->roads[lane->road];
    line_pose pose = journey_pose_at(way, along_m);
    line_foot foot = line_nearest(city_line_of(town, road->line), xy_of(pose.at));
    double outwards = xy_dot(foot.pose.forward, pose.forward) > 0 ? side : -side; /* 1 to the road's left */
    roadside found = {.kerb_m = road->half_width_m - outwards * foot.offset_m,
                      .is_open = !(road->flags & (ROAD_BRIDGE | ROAD_TUNNEL | ROAD_COVERED | ROAD_ROUNDABOUT))};
    found.pavement_m = found.kerb_m + (outwards > 0 ? road->left_pavement_m : road->right_pavement_m);
    for (uint32_t index = 0; index < road->strips.count; index++) {
        const city_strip *strip = &town->strips[road->strips.first + index];
        double edge_m = outwards * ((outwards > 0 ? strip->left_m : strip->right_m) - foot.offset_m);
        if (strip->lane != CITY_NONE)
            found.lanes_m = fmax(found.lanes_m, edge_m);
        found.has_parking |= strip->kind == STRIP_PARKING && edge_m > 0;
    }
    return found;
}

city_place roadside_place(const journey *way, double along_m, double left_m)
{
    line_pose pose = journey_pose_at(way, along_m);
    roadside beside = roadside_at(way, along_m, left_m > 0 ? 1 : -1);
    double climbed =
        beside.pavement_m > beside.kerb_m ? smoothstep((fabs(left_m) - beside.kerb_m) / KERB_CLIMB_M + 0.5) : 0;
    return (city_place){
        xyz_at(xy_add_scaled(xy_of(pose.at), xy_left(pose.forward), left_m), pose.at.z + KERB_HEIGHT_M * climbed),
        xy_heading(pose.forward)};
}

static int unfitness(const city_lane *movement)
{
    return !(movement->flags & LANE_CORE) + (movement->flags & (LANE_TIGHT | LANE_PRIVATE | LANE_BUS_ONLY) ? 3 : 0);
}

/* Lower is better. */
static int reluctance(const city_lane *movement)
{
    static const int by_turn[TURN_COUNT] = {[TURN_LEFT] = 2, [TURN_RIGHT] = 2, [TURN_BACK] = 5};
    return by_turn[movement->turn] + unfitness(movement);
}

static uint32_t straightest_after(const city *town, uint32_t lane)
{
    city_span next = town->lanes[lane].next;
    uint32_t best = CITY_NONE;
    for (uint32_t other = next.first; other < next.first + next.count; other++)
        if (best == CITY_NONE || reluctance(&town->lanes[other]) < reluctance(&town->lanes[best]))
            best = other;
    return best;
}

static uint32_t straightest_before(const city *town, uint32_t lane)
{
    if (lane_is_movement(&town->lanes[lane]))
        return town->lanes[lane].from;
    const city_road *road = &town->roads[town->lanes[lane].road];
    const city_span ends[] = {town->junctions[road->from_junction].movements,
                              town->junctions[road->to_junction].movements};
    uint32_t best = CITY_NONE;
    for (size_t end = 0; end < COUNT_OF(ends); end++)
        for (uint32_t other = ends[end].first; other < ends[end].first + ends[end].count; other++)
            if (town->lanes[other].next.first == lane &&
                (best == CITY_NONE || reluctance(&town->lanes[other]) < reluctance(&town->lanes[best])))
                best = other;
    return best;
}

/* The movement that stays on the ring, or CITY_NONE. */
static uint32_t way_round_from(const city *town, uint32_t lane)
{
    city_span next = town->lanes[lane].next;
    for (uint32_t other = next.first; other < next.first + next.count; other++)
        if (lane_is_on_ring(town, town->lanes[other].next.first))
            return other;
    return CITY_NONE;
}

/* The movement off the ring to the road that runs most nearly `forward`, or CITY_NONE. */
static uint32_t straightest_exit(const city *town, uint32_t first, xy forward)
{
    uint32_t best = CITY_NONE, lane = first;
    double best_score = -INFINITY;
    for (int step = 0; step < MOST_RING_LANES && (step == 0 || lane != first); step++) {
        city_span next = town->lanes[lane].next;
        for (uint32_t exit = next.first; exit < next.first + next.count; exit++) {
            uint32_t onto = town->lanes[exit].next.first;
            double score = xy_dot(forward, line_pose_at(city_line_of(town, town->lanes[onto].line), 0).forward) -
                           unfitness(&town->lanes[exit]);
            if (!lane_is_on_ring(town, onto) && score > best_score) {
                best = exit;
                best_score = score;
            }
        }
        uint32_t round = way_round_from(town, lane);
        if (round == CITY_NONE)
            break;
        lane = town->lanes[round].next.first;
    }
    return best;
}

/* Of a route that has come onto a ring: zero if it began there. */
static xy direction_of_entry(const city *town, const city_route *route)
{
    for (size_t index = route->count; index-- > 0;) {
        const city_lane *lane = &town->lanes[route->items[index]];
        if (!lane_is_movement(lane) && !lane_is_on_ring(town, route->items[index]))
            return line_pose_at(city_line_of(town, lane->line), lane->length_m).forward;
    }
    return (xy){0};
}

/* The straightest lane at each junction of a roundabout would go round it for ever. */
static uint32_t straight_on_from(const city *town, const city_route *route)
{
    uint32_t last = ARRAY_LAST(route);
    uint32_t exit =
        lane_is_on_ring(town, last) ? straightest_exit(town, last, direction_of_entry(town, route)) : CITY_NONE;
    if (exit == CITY_NONE)
        return straightest_after(town, last);
    return town->lanes[exit].from == last ? exit : way_round_from(town, last);
}

void route_extend(const city *town, city_route *route, double distance_m)
{
    for (int added = 0;
         (distance_m > 0 && added < MOST_ADDED_LANES) || lane_is_movement(&town->lanes[ARRAY_LAST(route)]); added++) {
        uint32_t next = straight_on_from(town, route);
        if (next == CITY_NONE)
            return;
        ARRAY_PUSH(route, next);
        distance_m -= town->lanes[next].length_m;
    }
}

double route_extend_back(const city *town, city_route *route, double distance_m)
{
    double added_m = 0;
    for (int added = 0;
         (added_m < distance_m && added < MOST_ADDED_LANES) || lane_is_movement(&town->lanes[route->items[0]]);
         added++) {
        uint32_t before = straightest_before(town, route->items[0]);
        if (before == CITY_NONE)
            break;
        ARRAY_PUSH(route, 0);
        memmove(route->items + 1, route->items, (route->count - 1) * sizeof before);
        route->items[0] = before;
        added_m += town->lanes[before].length_m;
    }
    return added_m;
}
