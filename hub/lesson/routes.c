/* A driver's route: how far along it the car is, the way back after a wrong turn, and the bay at its end. */

#include "city/lookup.h"
#include "lesson/state.h"

#define ASTRAY_FOR_S 0.6
#define ROUTE_RETRY_S 2.0
#define END_ZONE_M 40.0
#define OVERSHOOT_M 10.0
#define STOOD_AT_END_S 1.0
#define STOOD_PARKED_S 4.0
#define BAY_LENGTH_M 12.0
#define BAY_WIDTH_M 2.3
#define BAY_ANNOUNCED_M 80.0
#define CAR_AHEAD_OF_BAY_M 5.0
#define CAR_BEHIND_BAY_M 30.0

static double on_own_way_m(const learner *who, double planned_m)
{
    return planned_m + who->way->length_m - who->itinerary->way->length_m;
}

double learner_end_m(const learner *who)
{
    return on_own_way_m(who, who->itinerary->end_m);
}

void learner_send_route(lesson *self, const learner *who, bool is_detour)
{
    static const char *const guidances[] = {"spoken", "shown", "off", NULL};
    seat *driver = learner_seat_of(self, who);
    briefed_route *route = &(briefed_route){0};
    if (who->way != NULL) {
        city_route lanes = {0};
        journey_list_lanes(who->way, who->along_m, learner_end_m(who), &lanes);
        route->count = MIN(lanes.count, (size_t)MOST_ROUTE_LANES);
        memcpy(route->lanes, lanes.items, route->count * sizeof *lanes.items);
        ARRAY_FREE(&lanes);
        route->guidance =
            (guidance_kind)json_choice_or(self->script->file.root, "guidance", guidances, GUIDANCE_SPOKEN);
        route->end_along_m = fmax(0, learner_end_m(who) - journey_leg_at(who->way, learner_end_m(who))->start_m);
        route->end_left_m = who->itinerary->end_left_m;
        route->is_detour = is_detour;
    }
    for (size_t sent = 0, orders = 0; driver != NULL && (sent < route->count || orders == 0); orders++) {
        small_note order = route_order(route, &sent);
        seat_order(driver, order.kind, order.bytes, order.size);
    }
}

/* The new way rejoins the old at the next place of the route, and so ends as that does. */
static bool find_way_back(lesson *self, learner *who)
{
    const itinerary *planned = who->itinerary;
    lane_match here = city_nearest_lane(
        self->town, &(lane_query){.at = who->state.position, .forward = xy_from_heading(who->state.heading_rad)});
    double goal_m =
        who->stops_passed + 1 < planned->stops_m.count ? planned->stops_m.items[who->stops_passed] : planned->end_m;
    const journey_leg *goal = journey_leg_at(planned->way, goal_m);
    route_options options = {.may_change_lanes = true, .keeps_first_lane = true};
    city_route lanes = {0};
    bool is_found =
        here.lane != CITY_NONE && xy_dot(here.foot.pose.forward, xy_from_heading(who->state.heading_rad)) > 0;
    if (is_found && !city_find_route(self->town, here.lane, goal->lane, options, &lanes)) {
        options.may_use_any_lane = true;
        is_found = city_find_route(self->town, here.lane, goal->lane, options, &lanes);
    }
    if (is_found) {
        if (goal < &ARRAY_LAST(&planned->way->legs))
            journey_list_lanes(planned->way, goal[1].start_m, INFINITY, &lanes);
        who->way = lesson_keep_journey(self, &lanes);
        who->along_m = here.foot.along_m;
        learner_send_route(self, who, true);
        lesson_announce(self, who, "wrong_turn", NULL);
    }
    ARRAY_FREE(&lanes);
    return is_found;
}

static void announce_bay(lesson *self, learner *who)
{
    const itinerary *planned = who->itinerary;
    city_place bay = roadside_place(planned->way, planned->end_m - BAY_LENGTH_M / 3, planned->end_left_m);
    who->is_bay_announced = true;
    lesson_announce(self, who, "parking_bay",
                    json_pack("{sfsfsfsfsf}", "x", bay.at.x, "y", bay.at.y, "heading", bay.heading_rad, "length",
                              BAY_LENGTH_M, "width", BAY_WIDTH_M));
}

/* Parked cars mark the space where there is a strip for them, and cones elsewhere. */
void learner_mark_bay(lesson *self, const itinerary *planned)
{
    bool has_strip = roadside_at(planned->way, planned->end_m, kerb_side_of(self->town)).has_parking;
    const double places_m[] = {planned->end_m + CAR_AHEAD_OF_BAY_M, planned->end_m - CAR_BEHIND_BAY_M};
    for (size_t index = 0; index < (has_strip ? COUNT_OF(places_m) : 1); index++) {
        size_t added = actor_add(self, has_strip ? BODY_HATCHBACK : BODY_CONE,
                                 roadside_place(planned->way, places_m[index], planned->end_left_m));
        actor_at(self, added)->clearing_m = CAR_BEHIND_BAY_M * 2 / 3;
    }
}

void learner_follow_route(lesson *self, learner *who)
{
    const itinerary *planned = who->itinerary;
    bool is_on_route = journey_follow(who->way, xy_of(who->state.position), who->state.heading_rad, &who->along_m);
    who->astray_s = is_on_route ? 0 : who->astray_s + WORLD_STEP_S;
    double nose_m = who->along_m + nose_of_m(who->model), to_end_m = learner_end_m(who) - nose_m;
    while (who->stops_passed < planned->stops_m.count &&
           nose_m >= on_own_way_m(who, planned->stops_m.items[who->stops_passed]))
        who->stops_passed++;

    if (planned->end_left_m != 0) {
        if (!who->is_bay_announced && to_end_m < BAY_ANNOUNCED_M)
            announce_bay(self, who);
        who->has_arrived = fabs(to_end_m) < BAY_LENGTH_M && who->stood_s > STOOD_PARKED_S;
    } else {
        who->has_arrived = to_end_m < (is_on_route && who->stood_s < STOOD_AT_END_S ? -OVERSHOOT_M : END_ZONE_M);
    }
    if (who->has_arrived)
        who->stops_passed = planned->stops_m.count;
    else if (who->astray_s > ASTRAY_FOR_S)
        who->astray_s = find_way_back(self, who) ? 0 : -ROUTE_RETRY_S;
}
