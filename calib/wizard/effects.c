#include "wizard/effects.h"

#include "base/geometry.h"

#include <stddef.h>

#define SMOOTHING_S 0.02
#define PUSH_NM 2.0
#define PUSH_REACH_DEG 90.0 /* a push ends here, so that a wheel with no hand on it does not reach its stop */
#define SPRING_NM_DEG 0.02
#define MOST_SPRING_NM 3.0
#define LIGHT_DAMPING_NM_S_DEG 0.003
#define DAMPING_NM_S_DEG 0.008
#define STOP_DEG 90.0
#define STOP_NM_DEG 0.2
#define ROAD_NM 0.8
#define ROAD_HZ 22.0
#define KERB_NM 4.0
#define KERB_S 0.12

const char *const effect_names[] = {"none", "left", "right", "spring", "damper", "end-stops", "road", "kerb", NULL};

static double torque_of(effect chosen, double wheel_deg, double now_s)
{
    double into_second_s = fmod(now_s, 1);
    switch (chosen) {
    case EFFECT_LEFT:
        return PUSH_NM * clamp(1 - wheel_deg / PUSH_REACH_DEG, -1, 1);
    case EFFECT_RIGHT:
        return -PUSH_NM * clamp(1 + wheel_deg / PUSH_REACH_DEG, -1, 1);
    case EFFECT_SPRING:
        return -clamp(SPRING_NM_DEG * wheel_deg, -MOST_SPRING_NM, MOST_SPRING_NM);
    case EFFECT_END_STOPS:
        return -STOP_NM_DEG * (wheel_deg - clamp(wheel_deg, -STOP_DEG, STOP_DEG));
    case EFFECT_ROAD:
        return ROAD_NM * sin(2 * M_PI * ROAD_HZ * now_s);
    case EFFECT_KERB:
        return into_second_s < KERB_S ? KERB_NM * sin(2 * M_PI * into_second_s / KERB_S) : 0;
    default:
        return 0;
    }
}

double effect_play(effect_player *self, effect chosen, const rig_setup *setup, const device_state *const *states,
                   double now_s)
{
    double wheel_deg = wiring_wheel_deg(&setup->wiring, states);
    self->smooth_deg = mix(self->smooth_deg, wheel_deg, clamp((now_s - self->played_s) / SMOOTHING_S, 0, 1));
    self->played_s = now_s;
    double rate_deg_s = (wheel_deg - self->smooth_deg) / SMOOTHING_S;
    double damping = chosen == EFFECT_DAMPER ? DAMPING_NM_S_DEG : LIGHT_DAMPING_NM_S_DEG;
    force_situation situation = {.torque_nm = torque_of(chosen, wheel_deg, now_s) - damping * rate_deg_s,
                                 .is_allowed = chosen != EFFECT_NONE,
                                 .has_motor = true,
                                 .wheel_deg = wheel_deg,
                                 .lock_deg = setup->wiring.bindings[CONTROL_STEERING].rotation_deg / 2};
    return safety_step(&self->safety, &setup->force.limits, &situation, now_s);
}
