/* A car runs a red light, or an ambulance its give-way line, across the driver's path. */

#include "lesson/plots.h"

#include "city/signals.h"
#include "motion/outline.h"

#define CROSSER_RUN_UP_M 42.0
#define CROSSER_M_S 9.0
#define AMBULANCE_M_S 6.0
#define CROSSER_TURNING_M_S 4.5
#define CROSSER_M_S2 4.0
#define CROSSER_BRAKING_M_S2 8.0
#define IN_PATH_M 1.0 /* from its centre to the driver's line */
#define SIGNALS_WORTH_M 1200.0
#define AMBULANCE_COLOUR 0xf2e21cU
#define CREEPING_M_S 0.5

static bool find_crossing(const hazard *self, double sight_m, double from_m, double to_m, crossing_site *found)
{
    bool wants_signals = self->kind == HAZARD_RED_LIGHT_RUNNER;
    double reach_m = fmin(to_m, from_m + (self->has_place ? AT_PLACE_M : SIGNALS_WORTH_M));
    return site_find_crossing(self->way, from_m, reach_m, self->wanted_side, sight_m, wants_signals, found) ||
           site_find_crossing(self->way, from_m, to_m, self->wanted_side, sight_m, !wants_signals, found);
}

/* Where its nose comes out from behind the buildings, at the back of the driver's pavement. */
static double emerging_m(const hazard *self, const crossing_site *site, const journey *way, double mouth_m,
                         body_model model)
{
    line_pose driven = journey_pose_at(self->way, site->leg->start_m);
    double open_m = roadside_at(self->way, site->leg->start_m - 1, site->side).pavement_m, along_m = mouth_m;
    while (along_m < mouth_m + LEAST_SIGHT_M &&
           site->side * xy_cross(driven.forward, xy_of(xyz_sub(journey_pose_at(way, along_m).at, driven.at))) > open_m)
        along_m += 0.1;
    return along_m - nose_of_m(model);
}

static double in_path_m(const hazard *self, const crossing_site *site, const journey *way)
{
    double along_m = self->mark_m;
    while (along_m < self->mark_m + LEAST_SIGHT_M &&
           journey_nearest(self->way, xy_of(journey_pose_at(way, along_m).at), site->leg->start_m,
                           site->leg->start_m + 2 * LEAST_SIGHT_M)
                   .distance_m > IN_PATH_M)
        along_m += IN_PATH_M / 4;
    return along_m;
}

static bool has_other_driver(const lesson *host, const hazard *self, uint32_t lane)
{
    for (unsigned position = 0; position < host->now.learners.count; position++) {
        const learner *other = learner_at(host, position);
        if (other != NULL && other->is_here && position != self->position &&
            line_nearest(city_line_of(host->town, host->town->lanes[lane].line), xy_of(other->state.position))
                    .distance_m < SAME_ROAD_M / 2)
            return true;
    }
    return false;
}

static bool set_crosser(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    crossing_site site;
    if (!find_crossing(self, plot_sight_m(self, who), from_m, to_m, &site) ||
        has_other_driver(host, self, host->town->lanes[site.other].from))
        return false;
    const city_lane *movement = &host->town->lanes[site.other];
    city_route lanes = {0};
    ARRAY_PUSH(&lanes, site.other);
    double mouth_m = route_extend_back(host->town, &lanes, 1);
    route_extend(host->town, &lanes, ONWARD_M);
    const journey *way = lesson_keep_journey(host, &lanes);
    ARRAY_FREE(&lanes);

    body_model model = self->kind == HAZARD_AMBULANCE ? BODY_VAN : BODY_SALOON;
    double start_m = fmax(mouth_m - CROSSER_RUN_UP_M, body_shape_of(model)->length_m);
    self->actor =
        actor_add_driving(host, model, way, start_m, site_wait_left_m(way, start_m, kerb_side_of(host->town), model));
    actor *car = actor_at(host, self->actor);
    car->colour = self->kind == HAZARD_AMBULANCE ? AMBULANCE_COLOUR : car->colour;
    car->clearing_m = CLEARING_M / 2;
    car->rate_m_s2 = CROSSER_M_S2;
    car->runs_red_lights = true;
    actor_sidestep(car, 0, PULLING_OUT_M);
    self->side = site.side;
    self->mark_m = emerging_m(self, &site, way, mouth_m, model);
    self->cruise_m_s = movement->turn != TURN_STRAIGHT  ? CROSSER_TURNING_M_S
                       : self->kind == HAZARD_AMBULANCE ? AMBULANCE_M_S
                                                        : CROSSER_M_S;
    self->in_path_m = in_path_m(self, &site, way);
    self->own_signal = journey_lane_of(self->way, site.leg)->signal_group;
    self->other_signal = movement->signal_group;
    plot_mark_passing(self, car);

    actor there = *car;
    there.along_m = self->mark_m;
    actor_pose(&there);
    outline body = outline_of_body(model, xy_of(there.state.position), xy_from_heading(there.state.heading_rad));
    line_pose mouth = journey_pose_at(self->way, site.leg->start_m - 1);
    self->site_m = site.leg->start_m - 1 + xy_dot(xy_sub(body.centre, xy_of(mouth.at)), mouth.forward) -
                   outline_reach(&body, mouth.forward);
    return true;
}

static hazard_phase wait_crosser(lesson *host, hazard *self, learner *who)
{
    double due_t = host->world_t + fmax(0, hazard_due_in_s(self, who));
    bool may_go =
        learner_speed_m_s(who) > MOVING_M_S &&
        (self->own_signal == CITY_NONE || (city_signal_at(host->town, self->own_signal, due_t).aspect == SIGNAL_GREEN &&
                                           city_signal_at(host->town, self->other_signal, due_t).aspect == SIGNAL_RED));
    hazard_phase next = plot_run_to_mark(host, self, who, may_go);
    actor *car = actor_at(host, self->actor);
    car->lamps = self->kind == HAZARD_AMBULANCE && self->is_launched ? LAMP_BEACON | LAMP_HEAD : 0;
    car->runs_red_lights = next != PHASE_MISSED;
    return next;
}

/* It checks its speed so as to be in the way when the driver would arrive. Otherwise it would be gone by then, and a
 * driver who did nothing would be right. */
static hazard_phase play_crosser(lesson *host, hazard *self, learner *who)
{
    actor *car = actor_at(host, self->actor);
    double left_s = self->arrival_s + hazard_lag_s(self, who) - plot_since_cue_s(host, self);
    double wanted_m_s =
        left_s > 0 ? clamp((self->in_path_m - car->along_m) / left_s, 0, self->cruise_m_s) : self->cruise_m_s;
    car->wanted_m_s = fmax(wanted_m_s, CREEPING_M_S);
    car->rate_m_s2 = car->wanted_m_s < car->speed_m_s ? CROSSER_BRAKING_M_S2 : CROSSER_M_S2;
    return plot_play_out(host, self, who);
}

const plot RED_LIGHT_RUNNER_PLOT = {.arrival_s = 2.5, .set = set_crosser, .wait = wait_crosser, .play = play_crosser};
const plot AMBULANCE_PLOT = {.arrival_s = 3, .set = set_crosser, .wait = wait_crosser, .play = play_crosser};
