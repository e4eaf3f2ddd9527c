/* A cyclist rides up the inside edge and swerves into the lane: where the driver is to turn that way, if anywhere,
 * and then straight on across the turning. */

#include "lesson/plots.h"

#define CYCLIST_M_S 4.2
#define CYCLIST_RUN_UP_M 18.0
#define CYCLIST_GUTTER_M 0.2 /* from its wheels to the kerb, where the road has no strip for it */
#define CYCLIST_INTRUSION_M 1.0
#define CYCLIST_SWERVE_M 6.0
#define CYCLIST_LEAN_M 0.45 /* into the swerve, by when it can be told from a wobble */

static const journey_leg *find_kerbside_turn(const hazard *self, double from_m, double to_m)
{
    const journey *way = self->way;
    for (const journey_leg *leg = journey_leg_at(way, from_m) + 1; leg <= journey_leg_at(way, to_m); leg++) {
        const city_lane *lane = journey_lane_of(way, leg);
        if (lane_is_movement(lane) && lane->turn == (self->side > 0 ? TURN_LEFT : TURN_RIGHT) &&
            lane->control == CONTROL_PRIORITY && leg->start_m - leg[-1].start_m > 2 * CYCLIST_RUN_UP_M &&
            site_is_plain_approach(way, leg->start_m - 1, 2 * LEAST_SIGHT_M))
            return leg;
    }
    return NULL;
}

static bool set_cyclist(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    if (!plot_find_straight(self, who, from_m + CYCLIST_RUN_UP_M, to_m, kerb_side_of(host->town)))
        return false;
    const journey *way = self->way;
    const journey_leg *turn =
        self->has_place ? NULL : find_kerbside_turn(self, from_m, fmin(to_m, from_m + 8 * LEAST_SIGHT_M));
    self->site_m = turn != NULL ? turn->start_m - 2 * CYCLIST_SWERVE_M : self->site_m;
    if (turn != NULL) {
        city_route lanes = {0};
        journey_list_lanes(way, 0, self->site_m, &lanes);
        route_extend(host->town, &lanes, ONWARD_M);
        way = lesson_keep_journey(host, &lanes);
        ARRAY_FREE(&lanes);
    }
    self->mark_m = self->site_m + tail_of_m(BODY_CYCLIST);
    self->cruise_m_s = CYCLIST_M_S;
    double edge_m = self->side * fmin(fabs(site_aside_left_m(way, self->site_m, self->side, BODY_CYCLIST)),
                                      roadside_at(way, self->site_m, self->side).kerb_m - CYCLIST_GUTTER_M);
    self->actor = actor_add_driving(host, BODY_CYCLIST, way, self->mark_m - CYCLIST_RUN_UP_M, edge_m);
    actor *rider = actor_at(host, self->actor);
    rider->clearing_m = 2 * CLEARING_M;
    rider->sidestep =
        (sidestep){self->mark_m - CYCLIST_LEAN_M, CYCLIST_SWERVE_M, edge_m, edge_m - self->side * CYCLIST_INTRUSION_M};
    plot_mark_passing(self, rider);
    return true;
}

static hazard_phase wait_cyclist(lesson *host, hazard *self, learner *who)
{
    return plot_run_to_mark(host, self, who, true);
}

const plot CYCLIST_PLOT = {.arrival_s = 3, .set = set_cyclist, .wait = wait_cyclist, .play = plot_play_out};
