/* A hazard's life: it finds a place on the road ahead, waits there, and appears at its time to arrival. If the driver
 * goes another way, it looks for another place. */

#include "city/lookup.h"
#include "lesson/plots.h"
#include "sync/surface.h"

#define FORESEEN_M 2000.0
#define RUN_OUT_M 300.0 /* of road beyond a place, for an actor to drive off on */
#define UNSEEN_M 220.0  /* a car that fades in this far off is a few pixels */
#define ROUND_CORNER_M 70.0
#define CORNER_COSINE 0.5
#define WARNING_S 9.0 /* an actor's longest run-up */
#define AT_START_S 1.0
#define END_CLEAR_M 70.0
#define GIVEN_PLACE_WITHIN_M 40.0
#define GIVEN_PLACE_SET_M 450.0
#define SEARCH_EVERY_S 1.0
#define SLOWEST_M_S 2.0  /* a driver who creeps is taken to go this fast */
#define SAMPLING_S 0.018 /* half a step, and half a frame */
#define RETIRING_M 50.0
#define LONGEST_SHOWING_S 10.0
#define LEAST_CHOICE_M 300.0 /* of road short of another driver; less would offer only poor places */
#define NOTICING_S 4.0       /* for another driver to see a vehicle that has been put in the lane, and stop */

enum {
    MOST_WAITING_HAZARDS = 64 /* for one driver */
};

const char *const HAZARD_NAMES[HAZARD_KIND_COUNT + 1] = {"child", "braking_leader", "red_light_runner", "pulling_out",
                                                         "door",  "cyclist",        "ambulance",        "tyre_burst"};
const char *const HAZARD_SIDES[] = {"left", "right", "kerb", "far", NULL};

hazard *hazard_add(lesson *self, const learner *who, const json_t *request, bool is_urgent)
{
    size_t place = self->now.hazards.count, waiting = 0;
    for (size_t index = place; index-- > 0;) {
        const hazard *other = &self->now.hazards.items[index];
        waiting += other->position == who->position;
        place = is_urgent && other->position == who->position && other->phase == PHASE_SEEKING ? index : place;
    }
    if (waiting >= MOST_WAITING_HAZARDS)
        return NULL;
    const int sides[] = {1, -1, kerb_side_of(self->town), -kerb_side_of(self->town), 0};
    hazard_kind kind = (hazard_kind)json_choice_or(request, "kind", HAZARD_NAMES, 0);
    ARRAY_PUSH(&self->now.hazards, (hazard){0});
    hazard *added = &self->now.hazards.items[place];
    memmove(added + 1, added, (self->now.hazards.count - 1 - place) * sizeof *added);
    *added = (hazard){.kind = kind,
                      .position = who->position,
                      .arrival_s = json_number_or(request, "arrival_s", plot_of(kind)->arrival_s),
                      .wanted_side = sides[json_choice_or(request, "side", HAZARD_SIDES, COUNT_OF(sides) - 1)],
                      .actor = NO_ACTOR,
                      .prop = NO_ACTOR};
    return added;
}

double hazard_lag_s(const hazard *self, const learner *who)
{
    surface lags = {.mode = TIME_CAUSAL};
    surface_set_hub_delay(&lags, who->delay_s);
    return surface_at(&lags, (xy){self->arrival_s * fmax(learner_speed_m_s(who), 0) + nose_of_m(who->model), 0});
}

double hazard_due_in_s(const hazard *self, const learner *who)
{
    return (self->site_m - self->driver_m) / fmax(learner_speed_m_s(who), SLOWEST_M_S) - self->arrival_s -
           hazard_lag_s(self, who) - SAMPLING_S;
}

/* The rest of the route, or else straight on. Says where on it the driver is, and how far on it may be used. */
static journey *foresee_way(const lesson *self, const learner *who, double *along_m, double *usable_m)
{
    city_route lanes = {0};
    *usable_m = FORESEEN_M;
    if (who->way != NULL && !who->has_arrived) {
        double first_m = journey_leg_at(who->way, who->along_m)->start_m;
        journey_list_lanes(who->way, who->along_m, who->along_m + FORESEEN_M, &lanes);
        *along_m = who->along_m - first_m;
        *usable_m = fmin(FORESEEN_M, learner_end_m(who) - who->along_m - END_CLEAR_M);
    } else {
        xy forward = xy_from_heading(who->state.heading_rad);
        lane_match here = city_nearest_lane(self->town, &(lane_query){.at = who->state.position, .forward = forward});
        if (here.lane == CITY_NONE || xy_dot(here.foot.pose.forward, forward) < CORNER_COSINE)
            return NULL;
        ARRAY_PUSH(&lanes, here.lane);
        *along_m = here.foot.along_m;
        route_extend(self->town, &lanes, FORESEEN_M);
    }
    route_extend(self->town, &lanes, RUN_OUT_M);
    journey *way = journey_create(self->town, lanes.items, lanes.count);
    ARRAY_FREE(&lanes);
    return way;
}

/* Far enough for its run-up, and for the driver not to see it being set. */
static double nearest_site_m(const lesson *self, const hazard *sought, const learner *who, double along_m)
{
    double run_up_m = fmax(ROUND_CORNER_M, (sought->arrival_s + WARNING_S) * fmax(learner_speed_m_s(who), 0));
    if (sought->kind == HAZARD_TYRE_BURST || self->world_t < who->begun_t + AT_START_S)
        return along_m + fmax(run_up_m, UNSEEN_M / 2);
    xy forward = xy_from_heading(who->state.heading_rad);
    double ahead_m = 0;
    while (ahead_m < UNSEEN_M - ROUND_CORNER_M &&
           xy_dot(journey_pose_at(sought->way, along_m + ahead_m).forward, forward) > CORNER_COSINE)
        ahead_m += ROUND_CORNER_M / 10;
    return along_m + fmax(run_up_m, ahead_m + ROUND_CORNER_M);
}

typedef struct taken_stretch {
    double from_m, to_m;
} taken_stretch;

/* The first that ends beyond `from_m`, about another driver who is on the hazard's way. At infinity for none. */
static taken_stretch next_taken(const lesson *self, const hazard *sought, double from_m, double to_m)
{
    taken_stretch first = {INFINITY, INFINITY};
    for (unsigned position = 0; position < self->now.learners.count; position++) {
        const learner *other = learner_at(self, position);
        if (other == NULL || !other->is_here || position == sought->position)
            continue;
        double room_m = CLEARING_M + NOTICING_S * fabs(learner_speed_m_s(other));
        line_foot foot =
            journey_nearest(sought->way, xy_of(other->state.position), fmax(0, from_m - room_m), to_m + room_m);
        if (foot.distance_m < SAME_ROAD_M && foot.along_m + room_m > from_m + SAME_ROAD_M &&
            foot.along_m - room_m < first.from_m)
            first = (taken_stretch){foot.along_m - room_m, foot.along_m + room_m};
    }
    return first;
}

static bool set_clear_of_others(lesson *self, hazard *sought, learner *who, double from_m, double to_m)
{
    while (from_m <= to_m) {
        taken_stretch taken = next_taken(self, sought, from_m, to_m);
        bool has_choice = taken.from_m - from_m >= (sought->has_place ? AT_PLACE_M : LEAST_CHOICE_M);
        if (has_choice && plot_of(sought->kind)->set(self, sought, who, from_m, fmin(to_m, taken.from_m)))
            return true;
        from_m = taken.to_m;
    }
    return false;
}

static void seek(lesson *self, hazard *sought, learner *who)
{
    if (self->world_t < sought->next_search_t)
        return;
    sought->next_search_t = self->world_t + SEARCH_EVERY_S;
    double along_m = 0, usable_m = 0;
    journey *way = foresee_way(self, who, &along_m, &usable_m);
    if (way == NULL)
        return;
    sought->way = way;
    sought->driver_m = along_m + nose_of_m(who->model);
    double from_m = nearest_site_m(self, sought, who, along_m), to_m = along_m + usable_m;
    if (sought->has_place) {
        line_foot foot = journey_nearest(way, xy_of(sought->place), along_m, along_m + GIVEN_PLACE_SET_M);
        bool is_coming = foot.distance_m < GIVEN_PLACE_WITHIN_M && foot.along_m > along_m + ROUND_CORNER_M / 2;
        from_m = is_coming ? foot.along_m - (sought->kind == HAZARD_AMBULANCE || sought->kind == HAZARD_RED_LIGHT_RUNNER
                                                 ? GIVEN_PLACE_WITHIN_M
                                                 : 0)
                           : INFINITY;
    }
    who->duties.cue = (hazard_cue){.kind = CUE_NONE};
    sought->is_launched = false;
    if (set_clear_of_others(self, sought, who, from_m, to_m)) {
        sought->phase = PHASE_SET;
        g_ptr_array_add(self->journeys, way);
    } else {
        sought->way = NULL;
        journey_free(way);
    }
}

static json_t *describe(const hazard *self)
{
    return json_pack("{sssssfss*}", "hazard", HAZARD_NAMES[self->kind], "side",
                     self->side == 0 ? "ahead" : HAZARD_SIDES[self->side < 0], "set_arrival_s", self->arrival_s, "name",
                     self->name);
}

static void cue(lesson *self, hazard *cued, const learner *who)
{
    cued->phase = PHASE_CUED;
    cued->cued_t = self->world_t;
    json_t *details = describe(cued);
    if (cued->actor != NO_ACTOR)
        json_object_set_new(details, "actor", json_integer(actor_at(self, cued->actor)->id));
    lesson_announce(self, who, "hazard", details);
}

static void strike_set(lesson *self, hazard *struck, learner *who)
{
    actor_retire(self, struck->actor, RETIRING_M);
    actor_retire(self, struck->prop, RETIRING_M);
    struck->actor = struck->prop = NO_ACTOR;
    if (struck->phase == PHASE_SEEKING)
        return;
    who->duties.cue = (hazard_cue){.kind = CUE_NONE};
    if (struck->kind == HAZARD_TYRE_BURST)
        who->duties.has_burst = who->duties.has_pace = false;
}

/* The cue is taken from the hazard at each step, since a rewind gives its actor another id. */
static void brief_cue(lesson *self, hazard *staged, learner *who)
{
    if (who->duties.cue.kind == CUE_NONE && staged->phase == PHASE_SET) {
        who->duties.cue = staged->cue;
        who->duties.cue.number = ++self->now.last_number;
    }
    if (who->duties.cue.kind != CUE_NONE && staged->actor != NO_ACTOR)
        who->duties.cue.actor_id = actor_at(self, staged->actor)->id;
}

static void advance(lesson *self, hazard *staged, learner *who)
{
    double along_m = staged->driver_m - nose_of_m(who->model);
    bool is_coming = journey_follow(staged->way, xy_of(who->state.position), who->state.heading_rad, &along_m);
    staged->driver_m = along_m + nose_of_m(who->model);
    brief_cue(self, staged, who);
    const plot *story = plot_of(staged->kind);
    hazard_phase next = staged->phase == PHASE_CUED ? story->play(self, staged, who)
                        : is_coming                 ? story->wait(self, staged, who)
                                                    : PHASE_MISSED;
    if (next == PHASE_CUED && staged->phase == PHASE_SET)
        cue(self, staged, who);
    if (next == PHASE_OVER || next == PHASE_MISSED) {
        strike_set(self, staged, who);
        staged->phase = next == PHASE_OVER ? PHASE_OVER : PHASE_SEEKING;
    }
}

static void drop_those_over(lesson *self)
{
    size_t kept = 0;
    for (size_t index = 0; index < self->now.hazards.count; index++)
        if (self->now.hazards.items[index].phase != PHASE_OVER)
            self->now.hazards.items[kept++] = self->now.hazards.items[index];
    self->now.hazards.count = kept;
}

static hazard *staged_for(const lesson *self, const learner *who)
{
    for (size_t index = 0; index < self->now.hazards.count; index++) {
        hazard *each = &self->now.hazards.items[index];
        if (each->position == who->position && (each->phase == PHASE_SET || each->phase == PHASE_CUED))
            return each;
    }
    return NULL;
}

/* A driver has one at a time. They come in their order, except that one with no place yet holds no other up. */
void hazards_step(lesson *self)
{
    for (unsigned position = 0; self->now.hazards.count > 0 && position < self->now.learners.count; position++) {
        learner *who = learner_at(self, position);
        if (who == NULL || !who->is_here)
            continue;
        for (size_t index = 0; index < self->now.hazards.count && staged_for(self, who) == NULL; index++)
            if (self->now.hazards.items[index].position == position)
                seek(self, &self->now.hazards.items[index], who);
        hazard *staged = staged_for(self, who);
        if (staged != NULL)
            advance(self, staged, who);
        drop_those_over(self);
    }
}

void hazards_abandon(lesson *self, learner *who)
{
    for (size_t index = 0; who->id != 0 && index < self->now.hazards.count; index++) {
        hazard *each = &self->now.hazards.items[index];
        if (each->position != who->position)
            continue;
        if (each->phase != PHASE_CUED)
            lesson_announce(self, who, "hazard_unused", describe(each));
        strike_set(self, each, who);
        each->phase = PHASE_OVER;
    }
    drop_those_over(self);
}

void hazard_take_showing(lesson *self, learner *who, const json_t *report)
{
    hazard *shown = staged_for(self, who);
    if (shown == NULL || who->duties.cue.kind == CUE_NONE ||
        json_number_or(report, "number", 0) != who->duties.cue.number)
        return;
    if (shown->phase == PHASE_SET)
        cue(self, shown, who);
    json_t *details = describe(shown), *arrival = json_object_get(report, "arrival_s");
    json_object_set(details, "arrival_s", json_is_number(arrival) ? arrival : json_null());
    double now_t = school_time(self->stage->school);
    school_announce(self->stage->school,
                    (happening){.kind = "hazard_shown",
                                .seat = learner_seat_of(self, who),
                                .details = details,
                                .t = clamp(json_number_or(report, "t", now_t), now_t - LONGEST_SHOWING_S, now_t)});
    who->duties.cue = (hazard_cue){.kind = CUE_NONE};
}
