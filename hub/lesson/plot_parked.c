/* The hazards that come from a parked vehicle. */

#include "lesson/plots.h"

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
#define PULLING_OUT_M_S 8.0

/* ---- A child runs out from beyond a parked van, freezes in the driver's path, and runs back. */

static bool set_child(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    if (!plot_find_stand(self, who, from_m, to_m, plot_side(host, self)))
        return false;
    const body_shape *van = body_shape_of(BODY_VAN), *child = body_shape_of(BODY_CHILD);
    double line_m = self->site_m + child->width_m / 2;
    self->prop = plot_park(host, self, BODY_VAN, line_m - CHILD_GAP_M - van->length_m);
    double inner_m = self->side * actor_at(host, self->prop)->sidestep.to_left_m - van->width_m / 2;
    double hidden_m = inner_m + CHILD_RUN_M + child->nose_m;
    city_place start = roadside_place(self->way, line_m, self->side * hidden_m);
    start.heading_rad -= self->side * M_PI / 2;
    self->actor = actor_add(host, BODY_CHILD, start);
    actor *runner = actor_at(host, self->actor);
    runner->gait = GAIT_WALKING;
    runner->colour = CHILD_COLOUR;
    runner->rate_m_s2 = CHILD_M_S2;
    runner->goal = xyz_add(roadside_place(self->way, line_m, site_passing_left_m(self->side, inner_m)).at,
                           (xyz){0, 0, child->centre_height_m});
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
    if (plot_since_cue_s(host, self) > self->run_up_s + self->arrival_s + LINGER_S)
        runner->goal = xyz_at(runner->home, runner->goal.z);
    return plot_over_after(host, self, self->run_up_s + self->arrival_s + AFTERMATH_S);
}

const plot CHILD_PLOT = {.arrival_s = 3, .set = set_child, .wait = wait_child, .play = play_child};

/* ---- The door of a parked car swings into the lane, and shuts again. */

static bool set_door(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    if (!plot_find_stand(self, who, from_m, to_m, kerb_side_of(host->town)))
        return false;
    const body_shape *car = body_shape_of(BODY_SALOON), *door = body_shape_of(BODY_DOOR);
    self->prop =
        plot_park(host, self, BODY_SALOON, self->site_m + door->length_m - DOOR_HINGE_M - tail_of_m(BODY_SALOON));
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
    if (hazard_due_in_s(self, who) > fmax(CUE_TURNED_RAD / DOOR_RAD_S, plot_news_lead_s(self, who) + DOOR_CATCH_UP_S))
        return PHASE_SET;
    actor_at(host, self->actor)->goal_rad = self->cue.heading_rad + self->side * DOOR_OPEN_RAD;
    return PHASE_CUED;
}

static hazard_phase play_door(lesson *host, hazard *self, learner *who)
{
    (void)who;
    if (plot_since_cue_s(host, self) > self->arrival_s + 2 * LINGER_S)
        actor_at(host, self->actor)->goal_rad = self->cue.heading_rad;
    return plot_over_after(host, self, self->arrival_s + AFTERMATH_S);
}

const plot DOOR_PLOT = {.arrival_s = 3, .set = set_door, .wait = wait_door, .play = play_door};

/* ---- A parked car indicates and pulls out at once. */

static bool set_pulling_out(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    if (!plot_find_stand(self, who, from_m, to_m, plot_side(host, self)))
        return false;
    self->actor = plot_park(host, self, BODY_HATCHBACK, self->site_m);
    self->cue = (hazard_cue){.kind = CUE_LAMPS, .lamps = LAMP_LEFT | LAMP_RIGHT};
    return true;
}

static hazard_phase wait_pulling_out(lesson *host, hazard *self, learner *who)
{
    if (hazard_due_in_s(self, who) > plot_news_lead_s(self, who))
        return PHASE_SET;
    actor *car = actor_at(host, self->actor);
    actor_sidestep(car, 0, PULLING_OUT_M * fmax(1, fabs(car->sidestep.to_left_m) / 3));
    car->wanted_m_s = PULLING_OUT_M_S;
    car->lamps = indicator_lamp(-self->side);
    return PHASE_CUED;
}

const plot PULLING_OUT_PLOT = {
    .arrival_s = 3.5, .set = set_pulling_out, .wait = wait_pulling_out, .play = plot_play_out};
