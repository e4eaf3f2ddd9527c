/* Faults in handling the car, and in looking out from it. */

#include "base/translate.h"
#include "city/road_parts.h"
#include "examiner/rules.h"
#include "motion/outline.h"

#define SAME_MISTAKE_S 5.0
#define HARD_HIT_M_S (10 / KMH_PER_M_S)
#define VERDICT_WITHIN_S 0.6
#define TOUCHING_M 1.5 /* the two have parted a little by the time of judging */

#define MOVED_OFF_M 3.0
#define REVERSED_M 1.0

#define ZEBRA_BESIDE_M 3.0
#define ZEBRA_SLACK_M 0.5
#define SAME_ZEBRA_M 10.0

#define PARKED_S 3.0
#define BAY_SLACK_M 0.2
#define ASKEW_DEG 10.0

enum {
    OFF_ROAD_WHEELS = 2
};

static void judge_kerb(handling_memory *self, const observation *now)
{
    bool has_hit = now->sample->kerb_hits > now->previous->kerb_hits;
    bool has_left = now->sample->wheels_off_road >= OFF_ROAD_WHEELS && now->previous->wheels_off_road < OFF_ROAD_WHEELS;
    if ((has_hit || has_left) && now->sample->world_t > self->calm_from_t)
        mark_fault(now,
                   (verdict){FAULT_KERB, fabs(now->car.speed_m_s) > BRISK_M_S ? SEVERITY_SERIOUS : SEVERITY_MINOR,
                             moment_now(now), NULL},
                   has_hit ? TR("You hit the kerb at %s.") : TR("You left the road at %s."),
                   speed_in_words(now, sample_speed_m_s(now->previous)).text);
    if (has_hit || now->sample->wheels_off_road >= OFF_ROAD_WHEELS)
        self->calm_from_t = now->sample->world_t + SAME_MISTAKE_S;
}

static void judge_stall(const observation *now)
{
    const city_lane *lane = now->car.lane;
    bool is_in_junction =
        lane != NULL && lane_is_movement(lane) && now->town->junctions[lane->junction].kind != JUNCTION_JOIN;
    if (now->sample->stalls > now->previous->stalls)
        mark_fault(now,
                   (verdict){FAULT_STALL, is_in_junction ? SEVERITY_SERIOUS : SEVERITY_MINOR, moment_now(now), NULL},
                   "%s", is_in_junction ? TR("You stalled the engine in a junction.") : TR("You stalled the engine."));
}

static const road_user *user_touched(const observation *now)
{
    outline own = outline_of_body(now->options->model, xy_of(now->sample->motion.position), now->car.forward);
    own.corner_radius_m += TOUCHING_M;
    const road_user *touched = NULL;
    double deepest_m = 0;
    for (size_t i = 0; i < now->others.count; i++) {
        const road_user *other = &now->others.items[i];
        outline body =
            outline_of_body(other->model, xy_of(other->state.position), xy_from_heading(other->state.heading_rad));
        overlap found;
        if (outlines_overlap(&own, &body, &found) && found.depth_m > deepest_m) {
            deepest_m = found.depth_m;
            touched = other;
        }
    }
    return touched;
}

static const char *collision_sentence(const road_user *other)
{
    if (other == NULL || (other->model > BODY_CYCLIST && !body_is_on_foot(other->model)))
        return TR("You hit an obstacle at %s.");
    if (body_is_on_foot(other->model))
        return TR("You hit a pedestrian at %s.");
    return other->model == BODY_CYCLIST ? TR("You hit a cyclist at %s.") : TR("You hit another vehicle at %s.");
}

/* The hub's verdict on a crash comes a round trip after it, when the car has already lost its speed. */
static void note_speed(handling_memory *self, const observation *now)
{
    double speed_m_s = xy_dot(xy_of(now->previous->motion.velocity), now->car.forward);
    if (fabs(speed_m_s) >= fabs(self->recent_m_s) || now->sample->world_t > self->recent_t + VERDICT_WITHIN_S) {
        self->recent_m_s = speed_m_s;
        self->recent_t = now->sample->world_t;
    }
}

static void judge_collision(const handling_memory *self, const observation *now)
{
    if (now->sample->collisions <= now->previous->collisions)
        return;
    const road_user *other = user_touched(now);
    double speed_m_s = self->recent_m_s;
    if (other != NULL &&
        (fabs(speed_m_s) < STANDING_M_S || (speed_m_s > 0 && place_of_other(now, other).x < -now->shape->length_m / 2)))
        return;
    bool is_person = other != NULL && (body_is_on_foot(other->model) || other->model == BODY_CYCLIST);
    mark_fault(now,
               (verdict){FAULT_COLLISION,
                         is_person || fabs(speed_m_s) > HARD_HIT_M_S ? SEVERITY_DANGEROUS : SEVERITY_SERIOUS,
                         moment_now(now), NULL},
               collision_sentence(other), speed_in_words(now, fabs(speed_m_s)).text);
}

static void judge_looks(handling_memory *self, const observation *now)
{
    verdict found = {FAULT_NO_LOOK, SEVERITY_MINOR, moment_now(now), NULL};
    if (!self->has_moved_off && now->odometer_m > MOVED_OFF_M) {
        self->has_moved_off = true;
        if (now->brief.wants_looks && lacks_look(now, now->town->side == DRIVE_ON_RIGHT ? 1 : -1))
            mark_fault(now, found, TR("You moved off without looking over your shoulder."));
    }
    double before_m = self->reversed_m;
    self->reversed_m = now->sample->gear == GEAR_REVERSE ? before_m - now->car.speed_m_s * now->step_s : 0;
    if (before_m < REVERSED_M && self->reversed_m >= REVERSED_M && lacks_look(now, 1) && lacks_look(now, -1))
        mark_fault(now, found, TR("You reversed without looking behind you."));
}

static bool is_on_zebra(const city *town, uint32_t road_index, xy place)
{
    const city_road *road = &town->roads[road_index];
    line_foot foot = line_nearest(city_line_of(town, road->line), place);
    crossing_run run = crossings_of_road(town, road);
    for (const city_crossing *crossing = run.first; crossing < run.end && foot.distance_m < road->half_width_m;
         crossing++) {
        if (crossing->kind == CROSSING_ZEBRA &&
            fabs(foot.along_m - crossing->along_m) < crossing->width_m / 2 + ZEBRA_SLACK_M)
            return true;
    }
    return false;
}

static void judge_zebra(handling_memory *self, const observation *now)
{
    if (now->car.road == NULL || now->car.speed_m_s < STANDING_M_S || now->odometer_m < self->zebra_odometer_m)
        return;
    for (size_t i = 0; i < now->others.count; i++) {
        const road_user *other = &now->others.items[i];
        if (!body_is_on_foot(other->model))
            continue;
        xy place = place_of_other(now, other);
        double nearing_m_s = -copysign(1, place.y) * xy_cross(now->car.forward, xy_of(other->state.velocity));
        if (fabs(place.x) < now->shape->nose_m && fabs(place.y) < ZEBRA_BESIDE_M && nearing_m_s > STANDING_M_S &&
            is_on_zebra(now->town, now->car.lane->road, xy_of(other->state.position))) {
            self->zebra_odometer_m = now->odometer_m + SAME_ZEBRA_M;
            mark_fault(now, (verdict){FAULT_GIVE_WAY, SEVERITY_SERIOUS, moment_now(now), NULL},
                       TR("You did not stop for someone on a zebra crossing."));
            return;
        }
    }
}

void judge_handling(handling_memory *self, const observation *now)
{
    self->standing_s = fabs(now->car.speed_m_s) < STANDING_M_S ? self->standing_s + now->step_s : 0;
    judge_kerb(self, now);
    judge_stall(now);
    note_speed(self, now);
    judge_collision(self, now);
    judge_looks(self, now);
    judge_zebra(self, now);
}

bool judge_parking(const handling_memory *self, const observation *now, const parking_bay *bay)
{
    xy along = xy_from_heading(bay->heading_rad);
    outline car = outline_of_body(now->options->model, xy_of(now->sample->motion.position), now->car.forward);
    xy centre = xy_to_local(xy_sub(car.centre, bay->centre), along);
    if (self->standing_s < PARKED_S || fabs(centre.x) > bay->length_m / 2 || fabs(centre.y) > bay->width_m / 2)
        return false;
    double outside_m = fmax(fabs(centre.x) + outline_reach(&car, along) - bay->length_m / 2,
                            fabs(centre.y) + outline_reach(&car, xy_left(along)) - bay->width_m / 2);
    double askew_deg = degrees(asin(fmin(1, fabs(xy_cross(along, now->car.forward)))));
    verdict found = {FAULT_PARKING, SEVERITY_MINOR, moment_now(now), NULL};
    if (askew_deg > ASKEW_DEG)
        mark_fault(now, found, TR("You parked %.0f degrees askew."), askew_deg);
    else if (outside_m > BAY_SLACK_M)
        mark_fault(now, found, TR("You parked %.1f m outside the bay."), outside_m);
    return true;
}
