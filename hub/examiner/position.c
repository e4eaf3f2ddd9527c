/* Faults of where the car is on the road: its side, its lane, and how it changes lane. */

#include "base/translate.h"
#include "city/lookup.h"
#include "examiner/rules.h"

#define OPPOSED_COSINE (-0.7)
#define WRONG_SIDE_M 25.0
#define WRONG_WAY_M 12.0
#define ONCOMING_WITHIN_M 80.0
#define ONCOMING_BESIDE_M 3.0

#define OBSTRUCTION_AHEAD_M 25.0
#define OBSTRUCTION_AHEAD_S 2.0
#define OBSTRUCTION_BEHIND_M 8.0
#define OBSTRUCTION_BESIDE_M 1.0 /* outside the lane: a parked car, or a cyclist, that one leaves room for */
#define PULLING_IN_M 30.0

#define OVER_LINE_M 0.2
#define FAR_OVER_LINE_M 0.8
#define DRIFTING_S 0.5
#define STRADDLING_S 8.0
#define CLEAR_OF_JUNCTION_M 10.0

/* Something slower or standing, in or at the edge of the lane, gives a reason to leave it. */
static bool is_obstructed(const observation *now, const city_lane *lane)
{
    for (size_t i = 0; i < now->others.count; i++) {
        const road_user *other = &now->others.items[i];
        xy place = place_of_other(now, other);
        double its_m_s = xy_dot(xy_of(other->state.velocity), now->car.forward);
        if (place.x < -OBSTRUCTION_BEHIND_M ||
            place.x > OBSTRUCTION_AHEAD_M + OBSTRUCTION_AHEAD_S * now->car.speed_m_s || its_m_s < -BRISK_M_S / 2 ||
            its_m_s > now->car.speed_m_s)
            continue;
        double beside_m = body_is_on_foot(other->model) ? 0 : OBSTRUCTION_BESIDE_M;
        if (fabs(line_nearest(city_line_of(now->town, lane->line), xy_of(other->state.position)).offset_m) <
            lane->width_m / 2 + beside_m)
            return true;
    }
    return false;
}

static bool has_oncoming(const observation *now)
{
    for (size_t i = 0; i < now->others.count; i++) {
        const road_user *other = &now->others.items[i];
        xy place = place_of_other(now, other);
        if (place.x > 0 && place.x < ONCOMING_WITHIN_M && fabs(place.y) < ONCOMING_BESIDE_M &&
            xy_dot(xy_of(other->state.velocity), now->car.forward) < -BRISK_M_S / 2)
            return true;
    }
    return false;
}

/* The road whose lane the car's centre is in, facing against it. */
static const city_road *road_opposed(const observation *now)
{
    lane_match match = city_nearest_lane(now->town, &(lane_query){.at = now->sample->motion.position});
    if (match.lane == CITY_NONE)
        return NULL;
    const city_lane *lane = &now->town->lanes[match.lane];
    bool is_opposed = !lane_is_movement(lane) && match.foot.distance_m < lane->width_m / 2 &&
                      xy_dot(match.foot.pose.forward, now->car.forward) < OPPOSED_COSINE;
    return is_opposed ? &now->town->roads[lane->road] : NULL;
}

static void judge_side(position_memory *self, const observation *now)
{
    const stance *car = &now->car;
    if (car->lane != NULL && fabs(car->offset_m) < car->lane->width_m / 2) {
        self->against = (spell){0};
        self->against_m = 0;
        return;
    }
    const city_road *road = car->speed_m_s > STANDING_M_S ? road_opposed(now) : NULL;
    bool is_one_way = road != NULL && (road->flags & ROAD_ONE_WAY);
    if (road == NULL || (!is_one_way && now->odometer_m < self->obstructed_until_m))
        return;
    spell_extend(&self->against, now, 0);
    self->against_m += car->speed_m_s * now->step_s;
    if (self->against.is_marked || self->against_m < (is_one_way ? WRONG_WAY_M : WRONG_SIDE_M))
        return;
    self->against.is_marked = self->is_excused = true;
    mark_fault(now,
               (verdict){is_one_way ? FAULT_WRONG_WAY : FAULT_WRONG_SIDE,
                         has_oncoming(now) ? SEVERITY_DANGEROUS : SEVERITY_SERIOUS, self->against.began, NULL},
               "%s",
               is_one_way ? TR("You drove the wrong way along a one-way road.")
                          : TR("You drove on the wrong side of the road."));
}

static void mark_drift(position_memory *self, const observation *now)
{
    if (!self->is_excused && !self->was_signalled && self->outside.lasted_s >= DRIFTING_S)
        mark_fault(now,
                   (verdict){FAULT_DRIFTING, self->outside.worst > FAR_OVER_LINE_M ? SEVERITY_SERIOUS : SEVERITY_MINOR,
                             self->outside.began, NULL},
                   self->side > 0 ? TR("You drifted %.1f m over the left edge of your lane.")
                                  : TR("You drifted %.1f m over the right edge of your lane."),
                   self->outside.worst);
    self->is_excused = true;
}

static void mark_lane_change(const position_memory *self, const observation *now)
{
    if (!self->was_signalled)
        mark_fault(now, (verdict){FAULT_NO_INDICATOR, SEVERITY_MINOR, self->outside.began, NULL},
                   TR("You changed lane without a signal."));
    if (self->lacked_look)
        mark_fault(now, (verdict){FAULT_NO_LOOK, SEVERITY_MINOR, self->outside.began, NULL},
                   TR("You changed lane without looking over your shoulder."));
}

static void note_outside(position_memory *self, const observation *now, double over_m)
{
    const stance *car = &now->car;
    if (self->outside.lasted_s == 0) {
        self->side = car->lane == self->home ? car->side : -car->side;
        self->was_signalled = has_signalled(now, self->side);
        self->lacked_look = lacks_look(now, self->side);
        self->is_excused = false;
    }
    spell_extend(&self->outside, now, over_m);
    self->is_excused |= now->odometer_m < self->obstructed_until_m || car->speed_m_s < BRISK_M_S ||
                        (car->road->flags & ROAD_UNMARKED) || car->along_m < CLEAR_OF_JUNCTION_M ||
                        now->sample->kerb_hits != now->previous->kerb_hits || now->sample->wheels_off_road > 0;
    if (self->outside.lasted_s > STRADDLING_S && self->against_m == 0)
        mark_drift(self, now);
}

/* What leaving a lane was shows only where the car ends up: back in it, or in the next one. */
static void judge_lane(position_memory *self, const observation *now)
{
    const stance *car = &now->car;
    if (car->road == NULL || (self->home != NULL && self->home->road != car->lane->road)) {
        self->home = NULL;
        self->outside = (spell){0};
    } else if (car->margin_m >= 0) {
        if (self->outside.lasted_s > 0 && car->lane == self->home)
            mark_drift(self, now);
        else if (self->outside.lasted_s > 0)
            mark_lane_change(self, now);
        self->home = car->lane;
        self->outside = (spell){0};
    } else if (self->home != NULL) {
        double over_m = car->lane == self->home ? -car->margin_m : now->shape->width_m + car->margin_m;
        if (over_m > OVER_LINE_M)
            note_outside(self, now, over_m);
    }
}

void judge_position(position_memory *self, const observation *now)
{
    const stance *car = &now->car;
    if (car->lane != NULL && car->margin_m < 0 && is_obstructed(now, self->home != NULL ? self->home : car->lane))
        self->obstructed_until_m = now->odometer_m + PULLING_IN_M;
    judge_side(self, now);
    judge_lane(self, now);
}
