/* What each kind of hazard does. Its time to arrival is how long the driver's front bumper would take, at the present
 * speed, to draw level with the nearest part of it, at the moment when it appears on that driver's screen. */

#include "base/translate.h"
#include "city/signals.h"
#include "lesson/state.h"
#include "motion/outline.h"

#define CLEARING_M 28.0
#define LEAST_SIGHT_M 30.0
#define SIGHT_M_S 14.0 /* the speed for which a straight approach is sought, unless the driver is faster */
#define MISSED_BY_S 1.0
#define LINGER_S 1.0    /* in the way, after the driver would have arrived */
#define AFTERMATH_S 5.0 /* before the next hazard is sought */
#define LEAST_DUE_S 0.12

#define CHILD_GAP_M 0.6 /* beyond the van */
#define CHILD_RUN_M 1.55
#define CHILD_M_S 2.4
#define CHILD_M_S2 4.0
#define CHILD_COLOUR 0xe0482aU

#define DOOR_HINGE_M 0.85 /* ahead of the car's centre */
#define DOOR_INSET_M 0.1
#define DOOR_OPEN_RAD 1.15
#define DOOR_RAD_S 2.0
#define DOOR_CATCH_UP_S 0.07 /* for a station that learns late of the swing to show it */

#define PULLING_OUT_M 11.0
#define PULLING_OUT_M_S 8.0
#define LEADER_M_S2 2.6
#define LEADER_BRAKING_M_S2 6.0
#define LEADER_GAIN_PER_S 1.2
#define LEADER_SETTLED_S 0.03
#define LEADER_PATIENCE_S 8.0
#define LEADER_LEAST_M_S 4.0
#define LEADER_ROAD_S 11.0 /* of driving, to get up to speed and stop again */
#define LEADER_WAIT_S 2.0

#define CYCLIST_M_S 4.2
#define CYCLIST_RUN_UP_M 18.0
#define CYCLIST_GUTTER_M 0.2 /* from its wheels to the kerb, where the road has no strip for it */
#define CYCLIST_INTRUSION_M 1.0
#define CYCLIST_SWERVE_M 6.0
#define CYCLIST_LEAN_M 0.45 /* into the swerve, by when it can be told from a wobble */

#define CROSSER_RUN_UP_M 42.0
#define CROSSER_M_S 9.0
#define AMBULANCE_M_S 6.0
#define CROSSER_TURNING_M_S 4.5
#define CROSSER_M_S2 4.0
#define CROSSER_BRAKING_M_S2 8.0
#define CROSSER_RUN_OUT_M 400.0
#define IN_PATH_M 1.0 /* from its centre to the driver's line */
#define SIGNALS_WORTH_M 1200.0
#define AMBULANCE_COLOUR 0xf2e21cU
#define MOVING_M_S 2.0
#define CREEPING_M_S 0.5

#define BURST_ORDER_S 0.25 /* beyond the link's delay */
#define BURST_REACTION_S 1.0
#define MENDED_AFTER_STOP_S 3.0
#define MENDED_AFTER_S 30.0

static double sight_for_m(const hazard *self, const learner *who)
{
    return fmax(LEAST_SIGHT_M, self->arrival_s * fmax(SIGHT_M_S, learner_speed_m_s(who)));
}

static double since_cue_s(const lesson *host, const hazard *self)
{
    return host->world_t - self->cued_t;
}

/* Of something sudden: it shows no sooner than the news of it arrives. */
static double news_lead_s(const hazard *self, const learner *who)
{
    return fmax(0, who->delay_s - hazard_lag_s(self, who));
}

static bool find_stand(hazard *self, const learner *who, double from_m, double to_m, int side)
{
    self->side = side;
    self->site_m = site_find_stand(self->way, from_m, to_m, side, sight_for_m(self, who));
    return !isnan(self->site_m);
}

static int side_wanted(const lesson *host, const hazard *self)
{
    return self->wanted_side != 0 ? self->wanted_side : kerb_side_of(host->town);
}

/* With its tail at `tail_m`, and ready to drive off. */
static size_t park(lesson *host, const hazard *self, body_model model, double tail_m)
{
    double along_m = tail_m + tail_of_m(model);
    size_t index =
        actor_add_driving(host, model, self->way, along_m, site_stand_left_m(self->way, along_m, self->side, model));
    actor_at(host, index)->clearing_m = CLEARING_M;
    return index;
}

static hazard_phase over_after(const lesson *host, const hazard *self, double duration_s)
{
    return since_cue_s(host, self) > duration_s ? PHASE_OVER : PHASE_CUED;
}

static hazard_phase play_out(lesson *host, hazard *self, learner *who)
{
    (void)who;
    return over_after(host, self, self->arrival_s + LINGER_S);
}

/* ---- A child runs out from beyond a parked van, freezes in the lane, and runs back. */

static bool set_child(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    if (!find_stand(self, who, from_m, to_m, side_wanted(host, self)))
        return false;
    const body_shape *van = body_shape_of(BODY_VAN), *child = body_shape_of(BODY_CHILD);
    double line_m = self->site_m + child->width_m / 2;
    self->prop = park(host, self, BODY_VAN, line_m - CHILD_GAP_M - van->length_m);
    double hidden_m =
        fabs(actor_at(host, self->prop)->sidestep.to_left_m) - van->width_m / 2 + CHILD_RUN_M + child->nose_m;
    city_place start = roadside_place(self->way, line_m, self->side * hidden_m);
    start.heading_rad -= self->side * M_PI / 2;
    self->actor = actor_add(host, BODY_CHILD, start);
    actor *runner = actor_at(host, self->actor);
    runner->gait = GAIT_WALKING;
    runner->colour = CHILD_COLOUR;
    runner->rate_m_s2 = CHILD_M_S2;
    runner->goal = xyz_add(roadside_place(self->way, line_m, 0).at, (xyz){0, 0, child->centre_height_m});
    self->cue =
        (hazard_cue){.kind = CUE_PASSING,
                     .mark = xy_add_scaled(runner->home, xy_from_heading(start.heading_rad), 2 * child->length_m),
                     .heading_rad = start.heading_rad};
    return true;
}

static hazard_phase wait_child(lesson *host, hazard *self, learner *who)
{
    /* The driver sees a little way round the van's corner. */
    double aside_m = fabs(actor_at(host, self->prop)->sidestep.to_left_m);
    double glimpse_m =
        CHILD_GAP_M * aside_m / (self->arrival_s * fmax(learner_speed_m_s(who), MOVING_M_S) + nose_of_m(who->model));
    double run_up_s = (CHILD_RUN_M - glimpse_m) / CHILD_M_S + CHILD_M_S / (2 * CHILD_M_S2);
    if (hazard_due_in_s(self, who) > run_up_s)
        return PHASE_SET;
    self->run_up_s = run_up_s;
    actor_at(host, self->actor)->wanted_m_s = CHILD_M_S;
    return PHASE_CUED;
}

static hazard_phase play_child(lesson *host, hazard *self, learner *who)
{
    (void)who;
    actor *runner = actor_at(host, self->actor);
    if (since_cue_s(host, self) > self->run_up_s + self->arrival_s + LINGER_S)
        runner->goal = xyz_at(runner->home, runner->goal.z);
    return over_after(host, self, self->run_up_s + self->arrival_s + AFTERMATH_S);
}

/* ---- The door of a parked car swings into the lane, and shuts again. */

static bool set_door(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    if (!find_stand(self, who, from_m, to_m, kerb_side_of(host->town)))
        return false;
    const body_shape *car = body_shape_of(BODY_SALOON), *door = body_shape_of(BODY_DOOR);
    self->prop = park(host, self, BODY_SALOON, self->site_m + door->length_m - DOOR_HINGE_M - tail_of_m(BODY_SALOON));
    double left_m = actor_at(host, self->prop)->sidestep.to_left_m - self->side * (car->width_m / 2 - DOOR_INSET_M);
    city_place shut = roadside_place(self->way, self->site_m + door->length_m / 2, left_m);
    shut.at.z = actor_at(host, self->prop)->state.position.z - car->centre_height_m;
    self->actor = actor_add(host, BODY_DOOR, shut);
    actor *swung = actor_at(host, self->actor);
    swung->gait = GAIT_SWINGING;
    swung->colour = actor_at(host, self->prop)->colour;
    swung->goal_rad = shut.heading_rad;
    swung->wanted_m_s = DOOR_RAD_S * door->nose_m;
    self->cue = (hazard_cue){.kind = CUE_TURNING, .heading_rad = shut.heading_rad};
    return true;
}

static hazard_phase wait_door(lesson *host, hazard *self, learner *who)
{
    if (hazard_due_in_s(self, who) > fmax(CUE_TURNED_RAD / DOOR_RAD_S, news_lead_s(self, who) + DOOR_CATCH_UP_S))
        return PHASE_SET;
    actor_at(host, self->actor)->goal_rad = self->cue.heading_rad + self->side * DOOR_OPEN_RAD;
    return PHASE_CUED;
}

static hazard_phase play_door(lesson *host, hazard *self, learner *who)
{
    (void)who;
    if (since_cue_s(host, self) > self->arrival_s + 2 * LINGER_S)
        actor_at(host, self->actor)->goal_rad = self->cue.heading_rad;
    return over_after(host, self, self->arrival_s + AFTERMATH_S);
}

/* ---- A parked car indicates and pulls out at once. */

static bool set_pulling_out(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    if (!find_stand(self, who, from_m, to_m, side_wanted(host, self)))
        return false;
    self->actor = park(host, self, BODY_HATCHBACK, self->site_m);
    self->cue = (hazard_cue){.kind = CUE_LAMPS, .lamps = LAMP_LEFT | LAMP_RIGHT};
    return true;
}

static hazard_phase wait_pulling_out(lesson *host, hazard *self, learner *who)
{
    if (hazard_due_in_s(self, who) > news_lead_s(self, who))
        return PHASE_SET;
    actor *car = actor_at(host, self->actor);
    actor_sidestep(car, 0, PULLING_OUT_M * fmax(1, fabs(car->sidestep.to_left_m) / 3));
    car->wanted_m_s = PULLING_OUT_M_S;
    return PHASE_CUED;
}

/* ---- A car pulls out well ahead, settles at the set time gap, and brakes hard to a stop. */

static bool set_leader(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    double road_m = fmin(LEADER_ROAD_S * fmax(learner_speed_m_s(who), SIGHT_M_S), (to_m - from_m) / 2);
    double stand_m = from_m;
    while (
        !isnan(stand_m = site_find_stand(self->way, stand_m, to_m - road_m, kerb_side_of(host->town), LEAST_SIGHT_M)) &&
        !site_is_plain_approach(self->way, stand_m + road_m, road_m))
        stand_m += LEAST_SIGHT_M / 2;
    if (isnan(stand_m))
        return false;
    self->side = kerb_side_of(host->town);
    self->actor = park(host, self, BODY_SALOON, stand_m);
    self->side = 0;
    actor_at(host, self->actor)->rate_m_s2 = LEADER_M_S2;
    actor_at(host, self->actor)->hides_easing = true;
    self->cue = (hazard_cue){.kind = CUE_LAMPS, .lamps = LAMP_BRAKE};
    return true;
}

static hazard_phase wait_leader(lesson *host, hazard *self, learner *who)
{
    actor *car = actor_at(host, self->actor);
    self->site_m = car->along_m - tail_of_m(car->model);
    double speed_m_s = fmax(learner_speed_m_s(who), LEADER_LEAST_M_S);
    double spare_m = self->site_m - self->driver_m - speed_m_s * (self->arrival_s + hazard_lag_s(self, who));
    if (!self->is_launched && spare_m <= square(speed_m_s) / (2 * LEADER_M_S2)) {
        self->is_launched = true;
        self->launched_t = host->world_t;
        actor_sidestep(car, 0, 2 * PULLING_OUT_M);
    }
    if (!self->is_launched)
        return PHASE_SET;
    double closing_m_s = fmin(LEADER_GAIN_PER_S * spare_m, sqrt(LEADER_M_S2 * fabs(spare_m)));
    double settling_s = host->world_t - self->launched_t - speed_m_s / LEADER_M_S2;
    car->wanted_m_s =
        settling_s < 0 ? speed_m_s : clamp(speed_m_s - closing_m_s, LEADER_LEAST_M_S, speed_m_s + MOVING_M_S);
    if (self->driver_m > self->site_m || settling_s > 3 * LEADER_PATIENCE_S)
        return PHASE_MISSED;
    double allowed_s = settling_s < LEADER_PATIENCE_S ? LEADER_SETTLED_S : self->arrival_s / 4;
    if (settling_s < LINGER_S || car->along_m < car->sidestep.from_m + car->sidestep.length_m ||
        fabs(spare_m) > allowed_s * speed_m_s || learner_speed_m_s(who) < LEADER_LEAST_M_S)
        return PHASE_SET;
    self->run_up_s = car->speed_m_s / LEADER_BRAKING_M_S2;
    car->wanted_m_s = 0;
    car->rate_m_s2 = LEADER_BRAKING_M_S2;
    car->lamps = LAMP_BRAKE;
    return PHASE_CUED;
}

static hazard_phase play_leader(lesson *host, hazard *self, learner *who)
{
    (void)who;
    hazard_phase next = over_after(host, self, self->run_up_s + LEADER_WAIT_S);
    if (next == PHASE_OVER) {
        actor_at(host, self->actor)->lamps = 0;
        actor_at(host, self->actor)->hides_easing = false;
    }
    return next;
}

/* ---- Those that must pass a mark at speed, at just the right moment. */

static void mark_passing(hazard *self, const actor *runner)
{
    city_place mark = roadside_place(runner->way, self->mark_m, actor_left_m(runner, self->mark_m));
    self->cue =
        (hazard_cue){.kind = CUE_PASSING,
                     .mark = xy_add_scaled(xy_of(mark.at), xy_from_heading(mark.heading_rad), nose_of_m(runner->model)),
                     .heading_rad = mark.heading_rad};
}

static hazard_phase run_to_mark(lesson *host, hazard *self, const learner *who, bool may_go)
{
    actor *runner = actor_at(host, self->actor);
    double due_s = hazard_due_in_s(self, who), remaining_m = self->mark_m - runner->along_m;
    if (remaining_m <= runner->speed_m_s * WORLD_STEP_S) {
        runner->wanted_m_s = fmax(runner->speed_m_s, self->cruise_m_s / 2);
        return PHASE_CUED;
    }
    self->is_launched |= may_go && due_s <= remaining_m / self->cruise_m_s + self->cruise_m_s / (2 * runner->rate_m_s2);
    if (!may_go || !self->is_launched)
        runner->wanted_m_s = 0;
    else if (due_s > LEAST_DUE_S)
        runner->wanted_m_s = fmin(remaining_m / due_s, 1.6 * self->cruise_m_s);
    else
        runner->wanted_m_s = fmax(runner->wanted_m_s, self->cruise_m_s / 2);
    return due_s < -MISSED_BY_S ? PHASE_MISSED : PHASE_SET;
}

/* ---- A cyclist rides up the inside edge and swerves into the lane: where the driver is to turn that way, if anywhere,
 * and then straight on across the turning. */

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
    if (!find_stand(self, who, from_m + CYCLIST_RUN_UP_M, to_m, kerb_side_of(host->town)))
        return false;
    const journey *way = self->way;
    const journey_leg *turn =
        self->has_place ? NULL : find_kerbside_turn(self, from_m, fmin(to_m, from_m + 8 * LEAST_SIGHT_M));
    self->site_m = turn != NULL ? turn->start_m - 2 * CYCLIST_SWERVE_M : self->site_m;
    if (turn != NULL) {
        city_route lanes = {0};
        journey_list_lanes(way, 0, self->site_m, &lanes);
        route_extend(host->town, &lanes, CROSSER_RUN_OUT_M);
        way = lesson_keep_journey(host, &lanes);
        ARRAY_FREE(&lanes);
    }
    self->mark_m = self->site_m + tail_of_m(BODY_CYCLIST);
    self->cruise_m_s = CYCLIST_M_S;
    double edge_m = self->side * fmin(fabs(site_stand_left_m(way, self->site_m, self->side, BODY_CYCLIST)),
                                      roadside_at(way, self->site_m, self->side).kerb_m - CYCLIST_GUTTER_M);
    self->actor = actor_add_driving(host, BODY_CYCLIST, way, self->mark_m - CYCLIST_RUN_UP_M, edge_m);
    actor *rider = actor_at(host, self->actor);
    rider->clearing_m = 2 * CLEARING_M;
    rider->sidestep =
        (sidestep){self->mark_m - CYCLIST_LEAN_M, CYCLIST_SWERVE_M, edge_m, edge_m - self->side * CYCLIST_INTRUSION_M};
    mark_passing(self, rider);
    return true;
}

static hazard_phase wait_cyclist(lesson *host, hazard *self, learner *who)
{
    return run_to_mark(host, self, who, true);
}

/* ---- A car runs a red light, or an ambulance its give-way line, across the driver's path. */

static bool find_crossing(const hazard *self, double sight_m, double from_m, double to_m, crossing_site *found)
{
    bool wants_signals = self->kind == HAZARD_RED_LIGHT_RUNNER;
    double reach_m = fmin(to_m, from_m + (self->has_place ? 3 * LEAST_SIGHT_M : SIGNALS_WORTH_M));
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

static bool set_crosser(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    crossing_site site;
    if (!find_crossing(self, sight_for_m(self, who), from_m, to_m, &site))
        return false;
    const city_lane *movement = &host->town->lanes[site.other];
    city_route lanes = {0};
    ARRAY_PUSH(&lanes, site.other);
    double mouth_m = route_extend_back(host->town, &lanes, 1);
    route_extend(host->town, &lanes, CROSSER_RUN_OUT_M);
    const journey *way = lesson_keep_journey(host, &lanes);
    ARRAY_FREE(&lanes);

    body_model model = self->kind == HAZARD_AMBULANCE ? BODY_VAN : BODY_SALOON;
    double start_m = fmax(mouth_m - CROSSER_RUN_UP_M, body_shape_of(model)->length_m);
    self->actor =
        actor_add_driving(host, model, way, start_m, site_stand_left_m(way, start_m, kerb_side_of(host->town), model));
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
    mark_passing(self, car);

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
    hazard_phase next = run_to_mark(host, self, who, may_go);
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
    double left_s = self->arrival_s + hazard_lag_s(self, who) - since_cue_s(host, self);
    double wanted_m_s =
        left_s > 0 ? clamp((self->in_path_m - car->along_m) / left_s, 0, self->cruise_m_s) : self->cruise_m_s;
    car->wanted_m_s = fmax(wanted_m_s, CREEPING_M_S);
    car->rate_m_s2 = car->wanted_m_s < car->speed_m_s ? CROSSER_BRAKING_M_S2 : CROSSER_M_S2;
    return play_out(host, self, who);
}

/* ---- A front tyre bursts. It is whole again when the car has been brought to a stop. */

static bool set_burst(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    if (!find_stand(self, who, from_m, to_m, side_wanted(host, self)))
        return false;
    self->cue = (hazard_cue){.kind = CUE_BURST, .mark = xy_of(journey_pose_at(self->way, self->site_m).at)};
    return true;
}

/* The station is told ahead when it is to be, so the link's delay does not come into it. */
static hazard_phase wait_burst(lesson *host, hazard *self, learner *who)
{
    double due_s = hazard_due_in_s(self, who) + hazard_lag_s(self, who);
    if (!self->is_launched && due_s < who->delay_s + BURST_ORDER_S) {
        self->is_launched = who->duties.has_burst = true;
        who->duties.is_burst_on_left = self->side > 0;
        who->duties.burst_world_t = host->world_t + fmax(due_s, 0);
    }
    return self->is_launched && host->world_t >= who->duties.burst_world_t ? PHASE_CUED : PHASE_SET;
}

static hazard_phase play_burst(lesson *host, hazard *self, learner *who)
{
    who->duties.has_pace = since_cue_s(host, self) > BURST_REACTION_S;
    who->duties.is_pace_told = false;
    who->duties.pace_m_s = 0;
    if (who->stood_s < MENDED_AFTER_STOP_S && since_cue_s(host, self) < MENDED_AFTER_S)
        return PHASE_CUED;
    learner_say(host, who, TR("The tyre has been changed. Drive on."), true);
    return PHASE_OVER;
}

const plot *plot_of(hazard_kind kind)
{
    static const plot plots[HAZARD_KIND_COUNT] = {
        [HAZARD_CHILD] = {3, set_child, wait_child, play_child},
        [HAZARD_BRAKING_LEADER] = {2, set_leader, wait_leader, play_leader},
        [HAZARD_RED_LIGHT_RUNNER] = {2.5, set_crosser, wait_crosser, play_crosser},
        [HAZARD_PULLING_OUT] = {3.5, set_pulling_out, wait_pulling_out, play_out},
        [HAZARD_DOOR] = {3, set_door, wait_door, play_door},
        [HAZARD_CYCLIST] = {3, set_cyclist, wait_cyclist, play_out},
        [HAZARD_AMBULANCE] = {3, set_crosser, wait_crosser, play_crosser},
        [HAZARD_TYRE_BURST] = {3, set_burst, wait_burst, play_burst},
    };
    return &plots[kind];
}
