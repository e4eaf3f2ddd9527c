/* A car pulls out well ahead, settles at the set time gap, and brakes hard to a stop. */

#include "lesson/plots.h"

#define LEADER_M_S2 2.6
#define LEADER_BRAKING_M_S2 6.0
#define LEADER_GAIN_PER_S 1.2
#define LEADER_SETTLED_S 0.03
#define LEADER_PATIENCE_S 8.0
#define LEADER_LEAST_M_S 4.0
#define LEADER_ROAD_S 11.0 /* of driving, to get up to speed and stop again */
#define LEADER_WAIT_S 2.0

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
    self->actor = plot_park(host, self, BODY_SALOON, stand_m);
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
    return plot_over_after(host, self, self->run_up_s + LEADER_WAIT_S);
}

const plot BRAKING_LEADER_PLOT = {.arrival_s = 2, .set = set_leader, .wait = wait_leader, .play = play_leader};
