#include "city/route.h"

#include "city/frontier.h"

#include <glib.h>

#define TURN_COST_S 4.0F
#define TURN_BACK_COST_S 30.0F
#define WAIT_COST_S 5.0F
#define LANE_CHANGE_COST_S 3.0F
#define LEAST_LANE_CHANGE_M 12.0F

typedef struct visit {
    float arrival_s; /* at the lane's start; 0 until it is reached */
    float distance_m;
    uint32_t before;
} visit;

typedef struct route_search {
    const city *town;
    uint32_t barred_flags, unbarred;
    visit *visits;
    frontier open;
} route_search;

static float time_along_s(const city_lane *lane)
{
    float turn_s = lane->turn == TURN_STRAIGHT ? 0 : lane->turn == TURN_BACK ? TURN_BACK_COST_S : TURN_COST_S;
    return lane->length_m / lane->limit_m_s + turn_s + (lane->control == CONTROL_PRIORITY ? 0 : WAIT_COST_S);
}

static void reach(route_search *self, uint32_t lane, visit by)
{
    if (lane == CITY_NONE ||
        (lane != self->unbarred && by.before != CITY_NONE && self->town->lanes[lane].flags & self->barred_flags))
        return;
    visit *known = &self->visits[lane];
    if (known->arrival_s == 0 || by.arrival_s < known->arrival_s) {
        *known = by;
        frontier_add(&self->open, lane, by.arrival_s);
    }
}

static void trace_back(const route_search *self, uint32_t last, city_route *route)
{
    size_t count = 0;
    for (uint32_t lane = last; lane != CITY_NONE; lane = self->visits[lane].before)
        count++;
    ARRAY_RESERVE(route, count);
    route->count = count;
    for (uint32_t lane = last; lane != CITY_NONE; lane = self->visits[lane].before)
        route->items[--count] = lane;
}

static bool search_for(const city *self, uint32_t from, route_goal goal, uint32_t unbarred, route_options options,
                       city_route *route)
{
    g_autofree visit *visits = g_new0(visit, self->lane_count);
    route_search search = {
        self, options.may_use_any_lane ? 0 : LANE_TIGHT | LANE_PRIVATE | LANE_BUS_ONLY, unbarred, visits, {0}};
    route->count = 0;
    reach(&search, from, (visit){1, 0, CITY_NONE});
    while (search.open.count > 0 && route->count == 0) {
        frontier_item next = frontier_take(&search.open);
        const city_lane *lane = &self->lanes[next.place];
        float distance_m = visits[next.place].distance_m;
        if (next.cost > visits[next.place].arrival_s)
            continue;
        if (goal.accepts(goal.context, next.place, distance_m))
            trace_back(&search, next.place, route);
        for (uint32_t i = 0; i < lane->next.count; i++)
            reach(&search, lane->next.first + i,
                  (visit){next.cost + time_along_s(lane), distance_m + lane->length_m, next.place});
        if (options.may_change_lanes && lane->length_m >= LEAST_LANE_CHANGE_M &&
            !(options.keeps_first_lane && next.place == from)) {
            visit beside = {next.cost + LANE_CHANGE_COST_S, distance_m, next.place};
            reach(&search, lane->left, beside);
            reach(&search, lane->right, beside);
        }
    }
    ARRAY_FREE(&search.open);
    return route->count > 0;
}

static bool is_that_lane(const void *context, uint32_t lane, double distance_m)
{
    (void)distance_m;
    return lane == *(const uint32_t *)context;
}

bool city_find_route(const city *self, uint32_t from, uint32_t to, route_options options, city_route *route)
{
    return search_for(self, from, (route_goal){is_that_lane, &to}, to, options, route);
}

bool city_find_route_to_goal(const city *self, uint32_t from, route_goal goal, route_options options, city_route *route)
{
    return search_for(self, from, goal, CITY_NONE, options, route);
}

double city_lane_appeal(const city *self, const city_lane *lane)
{
    static const double by_class[ROAD_CLASS_COUNT] = {6, 6, 6, 5, 4, 2, 1.5, 0.3, 0.05};
    static const double by_turn[TURN_COUNT] = {2, 1, 1, 0.05};
    if (!lane_is_movement(lane))
        return by_class[self->roads[lane->road].class];
    return by_class[self->roads[self->lanes[lane->next.first].road].class] * by_turn[lane->turn];
}

static double appeal(const city *self, const city_lane *from, const city_lane *lane)
{
    const double outside_core = 1e-3;
    if (!lane_is_movement(lane))
        return 1;
    double weight = city_lane_appeal(self, lane);
    if (lane->flags & LANE_CORE)
        return weight;
    return from->flags & LANE_CORE ? 0 : weight * outside_core * (lane->flags & LANE_TIGHT ? outside_core : 1);
}

uint32_t city_random_successor(const city *self, uint32_t lane, random_source *random)
{
    const city_lane *from = &self->lanes[lane];
    uint32_t chosen = CITY_NONE;
    double total = 0;
    for (uint32_t next = from->next.first; next < from->next.first + from->next.count; next++) {
        double weight = appeal(self, from, &self->lanes[next]);
        total += weight;
        if (weight > 0 && random_between(random, 0, total) < weight)
            chosen = next;
    }
    return chosen;
}

int lane_signal_side(const city *self, const city_lane *lane)
{
    if (!lane_is_movement(lane) || lane->next.count == 0)
        return 0;
    int nearside = self->side == DRIVE_ON_RIGHT ? -1 : 1;
    junction_kind kind = self->junctions[lane->junction].kind;
    if (kind == JUNCTION_ROUNDABOUT)
        return lane_is_on_ring(self, lane->from) && !lane_is_on_ring(self, lane->next.first) ? nearside : 0;
    const int sides[TURN_COUNT] = {[TURN_LEFT] = 1, [TURN_RIGHT] = -1, [TURN_BACK] = -nearside};
    return kind == JUNCTION_JOIN ? 0 : sides[lane->turn];
}
