/* Decides when a scenario's events fire, and for whom. */

#include "lesson/state.h"

#define PLACE_WITHIN_M 20.0
#define ON_ROUTE_M 20.0
#define LEAST_CLOSING_M_S 0.5
#define LONGEST_APPROACH_M 4000.0
#define HEADING_FOR_COSINE 0.7

typedef enum audience {
    FOR_EACH,
    FOR_FIRST, /* once, when any driver meets it */
    FOR_ALL    /* once, when every driver does */
} audience;

static audience audience_of(const json_t *event)
{
    static const char *const names[] = {"each", "first", "all", NULL};
    return (audience)json_choice_or(event, "for", names, FOR_EACH);
}

firing *event_firing(const lesson *self, size_t event, const learner *who)
{
    bool is_own = who != NULL && audience_of(json_array_get(self->events, event)) == FOR_EACH;
    return &self->now.firings.items[(is_own ? who->position + 1 : 0) * json_array_size(self->events) + event];
}

/* Along the route if the place is on it, and else as the crow flies. */
static double time_to_arrival_s(const learner *who, xy place, double horizon_s)
{
    double speed_m_s = fmax(learner_speed_m_s(who), LEAST_CLOSING_M_S), nose_m = nose_of_m(who->model);
    xy apart = xy_sub(place, xy_of(who->state.position));
    double reach_m = fmin(speed_m_s * horizon_s + nose_m + ON_ROUTE_M, LONGEST_APPROACH_M);
    if (xy_length(apart) > reach_m)
        return INFINITY;
    if (who->way == NULL)
        return xy_dot(xy_unit(apart), xy_from_heading(who->state.heading_rad)) > HEADING_FOR_COSINE
                   ? (xy_length(apart) - nose_m) / speed_m_s
                   : INFINITY;
    line_foot foot = journey_nearest(who->way, place, who->along_m, who->along_m + reach_m);
    return foot.distance_m < ON_ROUTE_M && foot.along_m > who->along_m
               ? (foot.along_m - who->along_m - nose_m) / speed_m_s
               : INFINITY;
}

static bool is_at_place(const lesson *self, const json_t *when, const learner *who)
{
    const json_t *place = json_object_get(when, "place");
    if (place == NULL)
        return true;
    xy point = xy_of(plan_place(self->plan, place));
    double arriving_in_s = json_number_or(when, "arriving_in_s", 0);
    double within_m = json_number_or(when, "within_m", arriving_in_s > 0 ? INFINITY : PLACE_WITHIN_M);
    return xy_distance(point, xy_of(who->state.position)) <= within_m &&
           (arriving_in_s == 0 || time_to_arrival_s(who, point, arriving_in_s) <= arriving_in_s);
}

/* One that waits on an event for a single seat goes by that seat. */
static bool is_after(const lesson *self, size_t index, const json_t *when, const learner *who)
{
    long before = self->script->earlier_events[index];
    if (before < 0)
        return true;
    double own_seat = json_number_or(json_array_get(self->events, (size_t)before), "seat", 0);
    const learner *whose = own_seat > 0 ? learner_at(self, (unsigned)own_seat - 1) : who;
    return whose != NULL &&
           self->world_t >= event_firing(self, (size_t)before, whose)->t + json_number_or(when, "delay_s", 0);
}

static bool has_hazard(const lesson *self, const learner *who)
{
    for (size_t index = 0; index < self->now.hazards.count; index++)
        if (self->now.hazards.items[index].position == who->position)
            return true;
    return false;
}

static bool is_met(const lesson *self, size_t index, const learner *who)
{
    const json_t *event = json_array_get(self->events, index), *when = json_object_get(event, "when");
    double speed_kmh = fabs(learner_speed_m_s(who)) * KMH_PER_M_S;
    return self->world_t - who->begun_t >= json_number_or(when, "time_s", 0) &&
           who->driven_m >= json_number_or(when, "driven_m", 0) &&
           (double)who->stops_passed >= json_number_or(when, "passed", 0) &&
           (who->has_arrived || !json_flag_or(when, "arrived", false)) &&
           (!json_flag_or(when, "hazards_over", false) || !has_hazard(self, who)) &&
           speed_kmh > json_number_or(when, "faster_than_kmh", -1) &&
           speed_kmh < json_number_or(when, "slower_than_kmh", INFINITY) &&
           (event_firing(self, index, who)->is_asked || !json_flag_or(when, "instructor", false)) &&
           is_after(self, index, when, who) && is_at_place(self, when, who);
}

static bool is_ready(const lesson *self, const json_t *event, const firing *last)
{
    return isnan(last->t) || last->is_asked || self->world_t >= last->t + json_number_or(event, "every_s", INFINITY);
}

static bool concerns(const json_t *event, const learner *who)
{
    return who->id != 0 && !who->has_finished &&
           (unsigned)json_number_or(event, "seat", who->position + 1) == who->position + 1;
}

static void fire(lesson *self, size_t index, learner *who, const learner *cause)
{
    const json_t *event = json_array_get(self->events, index);
    *event_firing(self, index, who) = (firing){.t = self->world_t};
    if (json_object_get(event, "name") != NULL)
        lesson_announce(self, cause, "event", json_pack("{ss}", "name", json_text_or(event, "name", "")));
    size_t number;
    json_t *action;
    json_array_foreach (json_object_get(event, "do"), number, action)
        action_do(self, action, who, cause);
}

static void consider(lesson *self, size_t index)
{
    const json_t *event = json_array_get(self->events, index);
    audience whom = audience_of(event);
    const learner *first = NULL;
    bool do_all_meet = true;
    for (size_t position = 0; position < self->now.learners.count; position++) {
        learner *who = &self->now.learners.items[position];
        if (!concerns(event, who))
            continue;
        bool meets = who->has_begun && who->is_here && is_ready(self, event, event_firing(self, index, who)) &&
                     is_met(self, index, who);
        if (meets && whom == FOR_EACH)
            fire(self, index, who, who);
        first = first == NULL && meets ? who : first;
        do_all_meet &= meets;
    }
    if (first != NULL && (whom == FOR_FIRST || (whom == FOR_ALL && do_all_meet)))
        fire(self, index, NULL, first);
}

void events_step(lesson *self)
{
    for (size_t index = 0; index < json_array_size(self->events); index++)
        consider(self, index);
}
