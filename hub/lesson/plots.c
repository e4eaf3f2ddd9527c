#include "lesson/plots.h"

#define MISSED_BY_S 1.0
#define LEAST_DUE_S 0.12

double plot_sight_m(const hazard *self, const learner *who)
{
    return fmax(LEAST_SIGHT_M, self->arrival_s * fmax(SIGHT_M_S, learner_speed_m_s(who)));
}

double plot_since_cue_s(const lesson *host, const hazard *self)
{
    return host->world_t - self->cued_t;
}

double plot_news_lead_s(const hazard *self, const learner *who)
{
    return fmax(0, who->delay_s - hazard_lag_s(self, who));
}

bool plot_find_stand(hazard *self, const learner *who, double from_m, double to_m, int side)
{
    self->side = side;
    double sight_m = plot_sight_m(self, who);
    self->site_m =
        self->has_place ? site_find_stand(self->way, from_m, fmin(to_m, from_m + AT_PLACE_M), side, sight_m) : NAN;
    if (isnan(self->site_m))
        self->site_m = site_find_stand(self->way, from_m, to_m, side, sight_m);
    return !isnan(self->site_m);
}

bool plot_find_straight(hazard *self, const learner *who, double from_m, double to_m, int side)
{
    self->side = side;
    self->site_m = site_find_straight(self->way, from_m, to_m, side, plot_sight_m(self, who));
    return !isnan(self->site_m);
}

int plot_side(const lesson *host, const hazard *self)
{
    return self->wanted_side != 0 ? self->wanted_side : kerb_side_of(host->town);
}

size_t plot_park(lesson *host, const hazard *self, body_model model, double tail_m)
{
    double along_m = tail_m + tail_of_m(model);
    lesson_make_room(host, journey_pose_at(self->way, along_m).at, CLEARING_M);
    size_t index =
        actor_add_driving(host, model, self->way, along_m, site_stand_left_m(self->way, along_m, self->side, model));
    actor_at(host, index)->clearing_m = CLEARING_M;
    return index;
}

hazard_phase plot_over_after(const lesson *host, const hazard *self, double duration_s)
{
    return plot_since_cue_s(host, self) > duration_s ? PHASE_OVER : PHASE_CUED;
}

hazard_phase plot_play_out(lesson *host, hazard *self, learner *who)
{
    (void)who;
    return plot_over_after(host, self, self->arrival_s + LINGER_S);
}

void plot_mark_passing(hazard *self, const actor *runner)
{
    city_place mark = roadside_place(runner->way, self->mark_m, actor_left_m(runner, self->mark_m));
    self->cue =
        (hazard_cue){.kind = CUE_PASSING,
                     .mark = xy_add_scaled(xy_of(mark.at), xy_from_heading(mark.heading_rad), nose_of_m(runner->model)),
                     .heading_rad = mark.heading_rad};
}

hazard_phase plot_run_to_mark(lesson *host, hazard *self, const learner *who, bool may_go)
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

const plot *plot_of(hazard_kind kind)
{
    static const plot *const plots[HAZARD_KIND_COUNT] = {
        [HAZARD_CHILD] = &CHILD_PLOT,
        [HAZARD_BRAKING_LEADER] = &BRAKING_LEADER_PLOT,
        [HAZARD_RED_LIGHT_RUNNER] = &RED_LIGHT_RUNNER_PLOT,
        [HAZARD_PULLING_OUT] = &PULLING_OUT_PLOT,
        [HAZARD_DOOR] = &DOOR_PLOT,
        [HAZARD_CYCLIST] = &CYCLIST_PLOT,
        [HAZARD_AMBULANCE] = &AMBULANCE_PLOT,
        [HAZARD_TYRE_BURST] = &TYRE_BURST_PLOT,
    };
    return plots[kind];
}
