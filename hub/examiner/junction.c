/* Faults at junctions: lights, stop signs, priority, signalling and hesitation. */

#include "base/translate.h"
#include "city/route.h"
#include "city/signals.h"
#include "examiner/rules.h"

#include <glib.h>

#define AT_LINE_M 8.0
#define COMMITTED_M 3.0
#define RED_GRACE_S 0.3
#define ROLLING_STOP_M_S (10 / KMH_PER_M_S)
#define LOST_AFTER_M 150.0

#define TOO_NEAR_S 2.0
#define FAR_TOO_NEAR_S 1.0
#define HARD_BRAKING_M_S2 4.0
#define BRAKING_WITHIN_S 4.0
#define COMING_M_S 2.5
#define IN_LANE_COSINE 0.85

#define HESITATION_S 8.0
#define CLEAR_FOR_S 10.0
#define CLEAR_AROUND_M 25.0
#define CLEAR_AHEAD_M 15.0
#define CLEAR_BESIDE_M 2.0
#define UNDER_WAY_M 10.0

static uint32_t movement_count(const city_lane *approach)
{
    return MIN(approach->next.count, (uint32_t)MOST_MOVEMENTS);
}

static const city_lane *movement_of(const city *town, const city_lane *approach, uint32_t number)
{
    return &town->lanes[approach->next.first + number];
}

static signal_aspect aspect_of(const city *town, const city_lane *movement, double world_t)
{
    return movement->signal_group == CITY_NONE ? SIGNAL_GREEN
                                               : city_signal_at(town, movement->signal_group, world_t).aspect;
}

static bool is_red(const city *town, const city_lane *movement, double world_t)
{
    signal_aspect aspect = aspect_of(town, movement, world_t);
    return aspect == SIGNAL_RED || aspect == SIGNAL_RED_AMBER;
}

static const char *guess_about(const city_lane *movement)
{
    return movement->flags & LANE_PRIORITY_GUESSED
               ? TR("The map does not say who has priority here, so this is a guess.")
               : NULL;
}

/* Anyone who is in the junction, just ahead, or moving towards it within `within_s`, but for those who follow. */
static bool has_traffic(const junction_memory *self, const observation *now, double within_s)
{
    xy centre = xy_of(now->town->junctions[movement_of(now->town, self->approach, 0)->junction].centre);
    for (size_t i = 0; i < now->others.count; i++) {
        const road_user *other = &now->others.items[i];
        xy place = place_of_other(now, other);
        xy to_centre = xy_sub(centre, xy_of(other->state.position));
        double distance_m = xy_length(to_centre);
        if (fabs(place.y) < CLEAR_BESIDE_M && place.x < CLEAR_AHEAD_M + CLEAR_AROUND_M) {
            if (place.x > 0)
                return true;
        } else if (xy_length(xy_of(other->state.velocity)) > STANDING_M_S &&
                   distance_m < CLEAR_AROUND_M +
                                    within_s * fmax(0, xy_dot(xy_of(other->state.velocity), to_centre)) / distance_m) {
            return true;
        }
    }
    return false;
}

static void note_waiting(junction_memory *self, const observation *now)
{
    bool is_clear = fabs(now->car.speed_m_s) < STANDING_M_S && now->odometer_m > UNDER_WAY_M &&
                    now->sample->is_engine_running && !has_traffic(self, now, CLEAR_FOR_S);
    for (uint32_t i = 0; i < movement_count(self->approach); i++)
        is_clear &=
            aspect_of(now->town, movement_of(now->town, self->approach, i), now->sample->world_t) == SIGNAL_GREEN;
    self->clear_s = is_clear ? self->clear_s + now->step_s : 0;
    if (self->clear_s > self->longest_clear_s) {
        self->longest_clear_s = self->clear_s;
        self->waited = moment_now(now);
    }
}

/* In America one may turn right on red, after a full stop. */
static bool ran_red(const junction_memory *self, const city *town, const city_lane *movement)
{
    bool may_turn = town->style == STYLE_AMERICAN && movement->turn == TURN_RIGHT && self->slowest_m_s < STANDING_M_S;
    return !may_turn && is_red(town, movement, self->at_line.world_t - RED_GRACE_S) &&
           is_red(town, movement, self->at_line.world_t) && is_red(town, movement, self->committed_world_t);
}

static void mark_red(junction_memory *self, const observation *now)
{
    self->is_red_marked = true;
    mark_fault(
        now, (verdict){FAULT_RED_LIGHT, self->had_traffic ? SEVERITY_DANGEROUS : SEVERITY_SERIOUS, self->at_line, NULL},
        TR("You drove through a red light."));
}

/* What is a fault whichever way the car goes is marked at once. */
static void commit(junction_memory *self, const observation *now)
{
    self->is_committed = true;
    self->committed_world_t = now->sample->world_t;
    self->had_traffic = has_traffic(self, now, TOO_NEAR_S);
    bool is_all_red = true, is_all_stop = true;
    for (uint32_t i = 0; i < movement_count(self->approach); i++) {
        const city_lane *movement = movement_of(now->town, self->approach, i);
        is_all_red &= ran_red(self, now->town, movement);
        is_all_stop &= movement->control == CONTROL_STOP;
    }
    const city_lane *any = movement_of(now->town, self->approach, 0);
    if (is_all_red)
        mark_red(self, now);
    if (is_all_stop && self->slowest_m_s > STANDING_M_S)
        mark_fault(now,
                   (verdict){FAULT_MISSED_STOP,
                             self->slowest_m_s > ROLLING_STOP_M_S ? SEVERITY_SERIOUS : SEVERITY_MINOR, self->at_line,
                             guess_about(any)},
                   TR("You passed a stop sign without stopping, at %s at the slowest."),
                   speed_in_words(now, self->slowest_m_s).text);
    if (self->longest_clear_s > HESITATION_S && now->town->junctions[any->junction].kind != JUNCTION_JOIN)
        mark_fault(now, (verdict){FAULT_HESITATION, SEVERITY_MINOR, self->waited, NULL},
                   TR("You waited for %.0f seconds while the way was clear."), self->longest_clear_s);
}

static void watch_line(junction_memory *self, const observation *now)
{
    bool is_approaching = now->car.lane == self->approach;
    double past_m = is_approaching ? now->car.along_m + now->shape->nose_m - self->approach->stop_m
                                   : now->odometer_m - self->line_odometer_m;
    if (is_approaching)
        self->line_odometer_m = now->odometer_m - past_m;
    if (past_m > -AT_LINE_M) {
        self->slowest_m_s = fmin(self->slowest_m_s, fabs(now->car.speed_m_s));
        note_waiting(self, now);
    }
    if (past_m > 0 && !self->has_crossed) {
        double ago_s = fmin(now->step_s, past_m / fmax(now->car.speed_m_s, STANDING_M_S));
        self->at_line =
            (moment){now->sample->motion.t - ago_s, now->sample->world_t - ago_s, now->sample->motion.position};
    }
    self->has_crossed = past_m > 0;
    if (past_m > COMMITTED_M)
        commit(self, now);
}

/* How far along the lane its front is, if it is driving in it. */
static bool is_driving_in(const city *town, const city_lane *lane, const road_user *other, double *front_m)
{
    line_foot foot = line_nearest(city_line_of(town, lane->line), xy_of(other->state.position));
    *front_m = foot.along_m + body_shape_of(other->model)->nose_m;
    return foot.distance_m < lane->width_m / 3 &&
           xy_dot(foot.pose.forward, xy_from_heading(other->state.heading_rad)) > IN_LANE_COSINE;
}

/* From its front to where the two paths meet; INFINITY if it is not on its way there. */
static double room_to_conflict(const city *town, const city_conflict *conflict, const road_user *other)
{
    const city_lane *rival = &town->lanes[conflict->other];
    const city_lane *before = &town->lanes[rival->from];
    double front_m = 0;
    if (is_driving_in(town, rival, other, &front_m))
        return front_m < conflict->other_to_m ? fmax(0, conflict->other_from_m - front_m) : INFINITY;
    bool signals_elsewhere = (other->state.lamps & LAMP_LEFT && rival->turn != TURN_LEFT) ||
                             (other->state.lamps & LAMP_RIGHT && rival->turn != TURN_RIGHT);
    bool would_signal =
        rival->turn != TURN_STRAIGHT && before->next.count > 1 && !(other->state.lamps & (LAMP_LEFT | LAMP_RIGHT));
    if (!signals_elsewhere && !would_signal && is_driving_in(town, before, other, &front_m))
        return fmax(0, before->length_m - front_m + conflict->other_from_m);
    return INFINITY;
}

static void watch_conflict(near_miss *miss, const observation *now, const city_conflict *conflict)
{
    for (size_t i = 0; i < now->others.count; i++) {
        const road_user *other = &now->others.items[i];
        xy velocity = xy_of(other->state.velocity);
        double speed_m_s = xy_length(velocity);
        if (other->model > BODY_CYCLIST || speed_m_s < COMING_M_S)
            continue;
        double spare_s = room_to_conflict(now->town, conflict, other) / speed_m_s;
        bool is_braking =
            spare_s < BRAKING_WITHIN_S && -xy_dot(other->state.acceleration, velocity) > HARD_BRAKING_M_S2 * speed_m_s;
        if ((spare_s < TOO_NEAR_S || is_braking) && (!miss->has_happened || spare_s < miss->spare_s))
            *miss = (near_miss){true, is_braking, spare_s, moment_now(now)};
    }
}

/* A conflict's stretch begins where the paths are too close for two cars, so the car's nose is what enters it. */
static void watch_priority(junction_memory *self, const observation *now)
{
    const city *town = now->town;
    xy nose = xy_add_scaled(xy_of(now->sample->motion.position), now->car.forward, now->shape->nose_m);
    for (uint32_t i = 0; i < movement_count(self->approach) && now->car.speed_m_s > STANDING_M_S; i++) {
        const city_lane *movement = movement_of(town, self->approach, i);
        if (movement->conflicts.count == 0)
            continue;
        double nose_m = line_nearest(city_line_of(town, movement->line), nose).along_m;
        for (uint32_t k = 0; k < movement->conflicts.count; k++) {
            const city_conflict *conflict = &town->conflicts[movement->conflicts.first + k];
            double entered_m = nose_m - conflict->from_m;
            if (conflict->gives_way && entered_m > 0 &&
                entered_m < now->shape->nose_m + now->car.speed_m_s * now->step_s &&
                aspect_of(town, &town->lanes[conflict->other], now->sample->world_t) ==
                    aspect_of(town, movement, now->sample->world_t))
                watch_conflict(&self->misses[i], now, conflict);
        }
    }
}

static void judge_signal(const junction_memory *self, const observation *now, const city_lane *movement)
{
    int side = lane_signal_side(now->town, movement);
    if (side == 0 || self->signalled[side < 0] || movement->turn == TURN_BACK)
        return;
    bool is_exit = now->town->junctions[movement->junction].kind == JUNCTION_ROUNDABOUT;
    mark_fault(now, (verdict){FAULT_NO_INDICATOR, SEVERITY_MINOR, self->at_mouth, NULL}, "%s",
               is_exit
                   ? TR("You left the roundabout without a signal.")
                   : (side > 0 ? TR("You turned left without a signal.") : TR("You turned right without a signal.")));
}

static void judge_priority(const near_miss *miss, const observation *now, const city_lane *movement)
{
    verdict found = {FAULT_GIVE_WAY, miss->spare_s < FAR_TOO_NEAR_S ? SEVERITY_DANGEROUS : SEVERITY_SERIOUS, miss->when,
                     guess_about(movement)};
    if (miss->has_happened && miss->had_to_brake)
        mark_fault(now, found, TR("You made someone who had priority brake hard."));
    else if (miss->has_happened)
        mark_fault(now, found, TR("You pulled out with someone who had priority only %.1f seconds away."),
                   miss->spare_s);
}

/* The car has come out onto a road. If it ends in no movement's own lane, any to that road will do. */
static void judge_passage(junction_memory *self, const observation *now)
{
    const city_lane *taken = NULL;
    for (uint32_t i = 0; i < movement_count(self->approach); i++) {
        const city_lane *movement = movement_of(now->town, self->approach, i);
        const city_lane *exit = movement->next.count > 0 ? &now->town->lanes[movement->next.first] : NULL;
        if (exit != NULL && (exit == now->car.lane || (taken == NULL && exit->road == now->car.lane->road)))
            taken = movement;
    }
    if (taken == NULL)
        return;
    if (!self->is_red_marked && ran_red(self, now->town, taken))
        mark_red(self, now);
    if (!self->is_red_marked)
        judge_priority(&self->misses[taken - movement_of(now->town, self->approach, 0)], now, taken);
    judge_signal(self, now, taken);
}

/* A line that is already behind the car when it comes to the lane cannot be judged. */
static void begin_approach(junction_memory *self, const observation *now)
{
    const stance *car = &now->car;
    double room_m = car->lane->stop_m - car->along_m - now->shape->nose_m;
    *self = (junction_memory){.approach = car->lane->next.count > 0 && room_m > 0 ? car->lane : NULL,
                              .slowest_m_s = INFINITY,
                              .line_odometer_m = now->odometer_m + room_m};
}

static bool is_beside(const city *town, const city_lane *lane, const city_lane *other)
{
    uint32_t index = (uint32_t)(other - town->lanes);
    return lane->left == index || lane->right == index;
}

void judge_junction(junction_memory *self, const observation *now)
{
    const stance *car = &now->car;
    if (car->road != NULL && car->lane != self->approach) {
        bool is_lane_change = self->approach != NULL && is_beside(now->town, self->approach, car->lane);
        if (is_lane_change && car->lane->next.count > 0) {
            self->approach = car->lane;
        } else {
            if (self->approach != NULL && self->is_committed)
                judge_passage(self, now);
            begin_approach(self, now);
        }
    }
    if (self->approach == NULL)
        return;
    if (!self->is_committed && (self->has_crossed || car->lane != NULL))
        watch_line(self, now);
    if (self->has_crossed && now->odometer_m - self->line_odometer_m < LOST_AFTER_M)
        watch_priority(self, now);
    if (car->lane == self->approach) {
        self->at_mouth = moment_now(now);
        self->signalled[0] = has_signalled(now, 1);
        self->signalled[1] = has_signalled(now, -1);
    }
}
