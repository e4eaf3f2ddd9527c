#include "force/safety.h"

#include "base/geometry.h"

#define LONGEST_GAP_S 0.1    /* by then the motor's effect has run out */
#define LONGEST_STEP_S 0.004 /* a late step must not make up for lost time with a jump */
#define WEAKEST_BLEND 0.04   /* of the cap; a sharper rise to the weakest force would chatter at the centre */
#define LEAST_EFFORT 0.05    /* of the cap; with less, the motor is not what moves the wheel */

/* A runaway turns outwards faster than hands do, for longer than a swerve lasts. The fishhook of a rollover test,
 * 270 degrees at 720 a second, gains 100 degrees on the first of these speeds. */
#define HANDS_MOVING_DEG_S 450.0
#define HANDS_PARKING_DEG_S 750.0
#define PARKING_M_S 5.0
#define RUNAWAY_DEG 150.0
#define GREATEST_STEP_DEG 30.0 /* more at once is a first report or a lost one */

/* A slower one still ends at the stop. Hands slow down before that, and do not stay there at 20 km/h. */
#define USUAL_LOCK_DEG 450.0 /* a longer wheel has the car at its lock by then */
#define PINNED_SHARE 0.955   /* of the lock; a short wheel does most of its steering near the end */
#define SLAM_DEG 50.0
#define PINNED_M_S 5.5
#define PINNED_S 1.0

/* A slalom's swing lasts about a second. Quick ones are an oscillation whoever drives them; slower ones only when the
 * motor does. */
#define LEAST_SWING_DEG 6.0
#define QUICK_SWING_S 0.2
#define DRIVEN_SWING_S 0.45
#define DYING_SWING_SHARE 0.8
enum {
    OSCILLATION_SWINGS = 8
};

static bool is_running_away(safety *self, const force_situation *situation, double effort, double step_s)
{
    double outwards_deg = fmin(fabs(situation->wheel_deg) - fabs(self->wheel_deg), GREATEST_STEP_DEG);
    double hands_deg_s = fabs(situation->speed_m_s) < PARKING_M_S ? HANDS_PARKING_DEG_S : HANDS_MOVING_DEG_S;
    double driven_deg = fabs(effort) >= LEAST_EFFORT ? outwards_deg : 0;
    self->runaway_deg = fmax(0, self->runaway_deg + driven_deg - hands_deg_s * step_s);

    double lock_deg = situation->lock_deg > 0 ? fmin(situation->lock_deg, USUAL_LOCK_DEG) : USUAL_LOCK_DEG;
    bool is_at_stop = fabs(situation->wheel_deg) >= PINNED_SHARE * lock_deg;
    bool is_pinned = is_at_stop && fabs(situation->speed_m_s) >= PINNED_M_S && fabs(effort) >= LEAST_EFFORT;
    self->pinned_s = is_pinned ? self->pinned_s + step_s : 0;
    return self->runaway_deg > (is_at_stop ? SLAM_DEG : RUNAWAY_DEG) || self->pinned_s > PINNED_S;
}

static void end_swing(safety *self, double wheel_deg, double now_s)
{
    const wheel_swing *swing = &self->swing;
    double size_deg = fabs(swing->to_deg - swing->from_deg);
    double longest_s = swing->work > 0 ? DRIVEN_SWING_S : QUICK_SWING_S;
    bool counts = now_s - swing->began_s <= longest_s && swing->peak_effort >= LEAST_EFFORT &&
                  size_deg >= DYING_SWING_SHARE * self->last_swing_deg;
    self->quick_swings = counts ? self->quick_swings + 1 : 0;
    self->last_swing_deg = size_deg;
    self->swing = (wheel_swing){.from_deg = swing->to_deg, .to_deg = wheel_deg, .began_s = now_s};
}

static bool is_oscillating(safety *self, double wheel_deg, double effort, double now_s)
{
    wheel_swing *swing = &self->swing;
    swing->peak_effort = fmax(swing->peak_effort, fabs(effort));
    swing->work += effort * (wheel_deg - self->wheel_deg);

    double onwards_deg = copysign(1, swing->to_deg - swing->from_deg) * (wheel_deg - swing->to_deg);
    if (onwards_deg > 0)
        swing->to_deg = wheel_deg;
    else if (-onwards_deg >= LEAST_SWING_DEG)
        end_swing(self, wheel_deg, now_s);
    return self->quick_swings >= OSCILLATION_SWINGS;
}

static void watch_wheel(safety *self, const force_situation *situation, double effort, double step_s, double now_s)
{
    if (!self->knows_wheel)
        self->swing = (wheel_swing){situation->wheel_deg, situation->wheel_deg, .began_s = now_s};
    else if (is_running_away(self, situation, effort, step_s))
        self->cut = FORCE_CUT_BY_RUNAWAY;
    else if (is_oscillating(self, situation->wheel_deg, effort, now_s))
        self->cut = FORCE_CUT_BY_OSCILLATION;
    self->wheel_deg = situation->wheel_deg;
}

static double force_for(const force_limits *limits, double torque_nm)
{
    double share = isnan(torque_nm) ? 0 : clamp(torque_nm / SAFETY_FULL_TORQUE_NM, -1, 1);
    double weakest = fmin(limits->weakest, limits->cap / 2);
    return share * (limits->cap - weakest) + clamp(share / WEAKEST_BLEND, -1, 1) * weakest;
}

double safety_step(safety *self, const force_limits *limits, const force_situation *situation, double now_s)
{
    double step_s = now_s - self->stepped_s;
    bool is_continuous = step_s >= 0 && step_s <= LONGEST_GAP_S;
    self->stepped_s = now_s;
    if (situation->has_motor && is_continuous && limits->cap > 0)
        watch_wheel(self, situation, self->force / limits->cap, step_s, now_s);
    self->knows_wheel = situation->has_motor && is_continuous;

    if (!situation->is_allowed || !is_continuous || self->cut != FORCE_NOT_CUT) {
        *self = (safety){.stepped_s = now_s, .cut = self->cut};
        return 0;
    }
    self->fade = fmin(1, self->fade + step_s / SAFETY_FADE_IN_S);
    double wanted = self->fade * force_for(limits, situation->torque_nm);
    double allowed_change = limits->cap * fmin(step_s, LONGEST_STEP_S) / SAFETY_RISE_S;
    self->force = clamp(approach(self->force, wanted, allowed_change), -limits->cap, limits->cap);
    return self->force;
}

void safety_reset(safety *self)
{
    *self = (safety){.stepped_s = self->stepped_s};
}
