/* Faults of speed, distance and pedals. */

#include "base/translate.h"
#include "examiner/rules.h"

#define SPEEDING_SHARE 1.1
#define SERIOUS_SHARE 1.3
#define DANGEROUS_SHARE 1.6
#define SPEEDING_S 2.0
#define LONGEST_SURGE_S 6.0

#define LEAST_TIME_GAP_S 1.0
#define WET_EXTRA_GAP_S 0.3
#define TAILGATING_S 3.0
#define RECOVERED_GAPS 1.5
#define DROPPING_BACK_M_S 0.5

#define HARSH_M_S2 5.0
#define HARSH_S 0.3
#define BRAKE_USED 0.05
#define REASON_WITHIN_S 4.0
#define REASON_AHEAD_M 10.0
#define REASON_BESIDE_M 2.5

#define BOTH_PEDALS 0.4
#define BOTH_PEDALS_S 0.7
#define ROLLING_M_S 2.0
#define THROTTLE_OFF 0.3
#define THROTTLE_FLOORED 0.9
#define STAMP_S 0.6
#define ABOUT_TO_HIT_S 2.5
#define SAME_STAMP_S 5.0

static fault_severity speeding_severity(double share)
{
    return share >= DANGEROUS_SHARE ? SEVERITY_DANGEROUS : (share >= SERIOUS_SHARE ? SEVERITY_SERIOUS : SEVERITY_MINOR);
}

static void mark_speeding(pace_memory *self, const observation *now)
{
    spell *over = &self->speeding;
    fault_severity severity = speeding_severity(over->worst / self->limit_m_s);
    mark_fault(now,
               (verdict){FAULT_SPEEDING, self->is_limit_guessed ? SEVERITY_MINOR : severity,
                         over->is_marked ? moment_now(now) : over->began,
                         self->is_limit_guessed ? TR("The map gives no limit here, so this one is a guess.") : NULL},
               TR("You drove at %s where the limit is %s."), speed_in_words(now, over->worst).text,
               speed_in_words(now, self->limit_m_s).text);
    over->is_marked = true;
    self->speeding_marked = self->is_limit_guessed ? SEVERITY_DANGEROUS : severity;
}

/* It waits for the speed to level off, so as to name the whole of it, and marks again only what is graver. */
static void judge_speed(pace_memory *self, const observation *now)
{
    const stance *car = &now->car;
    bool is_set = now->brief.limit_m_s > 0;
    double limit_m_s = is_set ? now->brief.limit_m_s : (car->road != NULL ? car->lane->limit_m_s : NAN);
    double share = car->speed_m_s / limit_m_s;
    spell *over = &self->speeding;
    if (!(share > SPEEDING_SHARE)) {
        /* A junction, a higher limit or a crash may end it before it has levelled off. */
        if (!over->is_marked && over->lasted_s >= SPEEDING_S)
            mark_speeding(self, now);
        if (share <= (over->is_marked ? 1 : SPEEDING_SHARE))
            *over = (spell){0};
        return;
    }

    self->limit_m_s = limit_m_s;
    self->is_limit_guessed = !is_set && (car->lane->flags & LANE_LIMIT_GUESSED);
    bool is_rising =
        sample_speed_m_s(now->sample) > sample_speed_m_s(now->previous) && over->lasted_s < LONGEST_SURGE_S;
    spell_extend(over, now, car->speed_m_s);
    if (over->lasted_s >= SPEEDING_S && !is_rising &&
        (!over->is_marked || speeding_severity(share) > self->speeding_marked))
        mark_speeding(self, now);
}

static void judge_gap(spell *close, const observation *now)
{
    double least_s = LEAST_TIME_GAP_S + WET_EXTRA_GAP_S * now->wetness;
    double gap_s =
        now->ahead.user != NULL && now->car.speed_m_s > BRISK_M_S ? now->ahead.gap_m / now->car.speed_m_s : INFINITY;
    if (gap_s > least_s * (close->is_marked ? RECOVERED_GAPS : 1))
        *close = (spell){0};
    if (gap_s > least_s || now->ahead.closing_m_s < -DROPPING_BACK_M_S)
        return;
    spell_extend(close, now, -gap_s);
    if (close->is_marked || close->lasted_s < TAILGATING_S)
        return;
    close->is_marked = true;
    mark_fault(
        now,
        (verdict){FAULT_TOO_CLOSE, -close->worst < least_s / 2 ? SEVERITY_SERIOUS : SEVERITY_MINOR, close->began, NULL},
        TR("You were only %.1f seconds behind the vehicle ahead."), -close->worst);
}

/* Someone who is in the car's way, or soon will be. */
static bool has_reason_to_brake(const observation *now)
{
    double reach_m = REASON_AHEAD_M + REASON_WITHIN_S * now->car.speed_m_s;
    if (now->sample->world_t < now->emergency_until_t || (now->ahead.user != NULL && now->ahead.gap_m < reach_m))
        return true;
    for (size_t i = 0; i < now->others.count; i++) {
        const road_user *other = &now->others.items[i];
        xy place = place_of_other(now, other);
        double later_m = place.y + REASON_WITHIN_S * xy_cross(now->car.forward, xy_of(other->state.velocity));
        if (place.x > 0 && place.x < reach_m && (fabs(place.y) < REASON_BESIDE_M || place.y * later_m < 0))
            return true;
    }
    return false;
}

static void judge_braking(spell *harsh, const observation *now)
{
    double braking_m_s2 = (sample_speed_m_s(now->previous) - sample_speed_m_s(now->sample)) / now->step_s;
    bool is_braking = now->sample->brake > BRAKE_USED;
    if (!is_braking || (!harsh->is_marked && braking_m_s2 < HARSH_M_S2)) {
        *harsh = (spell){0};
        return;
    }
    spell_extend(harsh, now, braking_m_s2);
    harsh->is_marked |= has_reason_to_brake(now) || now->sample->collisions != now->previous->collisions;
    if (harsh->is_marked || harsh->lasted_s < HARSH_S)
        return;
    harsh->is_marked = true;
    mark_fault(now, (verdict){FAULT_HARSH_BRAKING, SEVERITY_MINOR, harsh->began, NULL},
               TR("You braked very hard with nothing in your way."));
}

static void judge_both_pedals(spell *both, const observation *now)
{
    if (fmin(now->sample->throttle, now->sample->brake) < BOTH_PEDALS) {
        *both = (spell){0};
        return;
    }
    if (both->lasted_s > 0 || fabs(now->car.speed_m_s) > ROLLING_M_S)
        spell_extend(both, now, 0);
    if (both->is_marked || both->lasted_s < BOTH_PEDALS_S)
        return;
    both->is_marked = true;
    mark_fault(now, (verdict){FAULT_WRONG_PEDAL, SEVERITY_SERIOUS, both->began, NULL},
               TR("You pressed the accelerator and the brake together."));
}

/* Pulling out to overtake is the one good reason to floor it behind someone. */
static void judge_stamp(pace_memory *self, const observation *now)
{
    double world_t = now->sample->world_t;
    if (now->sample->throttle < THROTTLE_OFF)
        self->off_throttle_t = world_t;
    bool is_about_to_hit = now->ahead.user != NULL && now->ahead.gap_m < ABOUT_TO_HIT_S * now->ahead.closing_m_s;
    if (now->sample->throttle < THROTTLE_FLOORED || world_t - self->off_throttle_t > STAMP_S || !is_about_to_hit ||
        world_t - self->floored_t < SAME_STAMP_S || has_signalled(now, 1) || has_signalled(now, -1))
        return;
    self->floored_t = world_t;
    mark_fault(now, (verdict){FAULT_WRONG_PEDAL, SEVERITY_DANGEROUS, moment_now(now), NULL},
               TR("You stamped on the accelerator when you needed the brake."));
}

void judge_pace(pace_memory *self, const observation *now)
{
    judge_speed(self, now);
    judge_gap(&self->tailgating, now);
    judge_braking(&self->braking, now);
    judge_both_pedals(&self->both_pedals, now);
    judge_stamp(self, now);
}
