/* A front tyre bursts. It is whole again when the car has been brought to a stop. */

#include "lesson/plots.h"

#include "base/translate.h"

#define BURST_ORDER_S 0.25 /* beyond the link's delay */
#define BURST_REACTION_S 1.0
#define MENDED_AFTER_STOP_S 3.0
#define MENDED_AFTER_S 30.0

static bool set_burst(lesson *host, hazard *self, learner *who, double from_m, double to_m)
{
    if (!plot_find_straight(self, who, from_m, to_m, plot_side(host, self)))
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
    who->duties.has_pace = plot_since_cue_s(host, self) > BURST_REACTION_S;
    who->duties.is_pace_told = false;
    who->duties.pace_m_s = 0;
    if (who->stood_s < MENDED_AFTER_STOP_S && plot_since_cue_s(host, self) < MENDED_AFTER_S)
        return PHASE_CUED;
    learner_say(host, who, TR("The tyre has been changed. Drive on."), true);
    return PHASE_OVER;
}

const plot TYRE_BURST_PLOT = {.arrival_s = 3, .set = set_burst, .wait = wait_burst, .play = play_burst};
