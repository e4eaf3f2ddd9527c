/* Each driver's own part: its start, its orders and its finish. */

#include "base/translate.h"
#include "examiner/fault.h"
#include "lesson/state.h"

#define START_ROOM_M 30.0
#define PLACED_WITHIN_M 6.0
#define PLACING_S 3.0 /* beyond the round trip; by then the car is wherever it is */
#define ANSWER_WITHIN_S 30.0

learner *learner_at(const lesson *self, unsigned position)
{
    learner *found = position < self->now.learners.count ? &self->now.learners.items[position] : NULL;
    return found != NULL && found->id != 0 ? found : NULL;
}

learner *learner_of(const lesson *self, const seat *who)
{
    learner *found = self != NULL ? learner_at(self, who->position) : NULL;
    return found != NULL && found->id == who->identity.id ? found : NULL;
}

seat *learner_seat_of(const lesson *self, const learner *who)
{
    seat *found = school_find_seat(self->stage->school, who->id);
    return found != NULL && found->stage == self->stage ? found : NULL;
}

void learner_say(lesson *self, const learner *who, const char *text, bool is_aloud)
{
    seat *listener = learner_seat_of(self, who);
    if (listener != NULL)
        seat_say(listener, text, is_aloud, true);
}

void learner_send_duties(lesson *self, learner *who)
{
    small_note order = duties_order(&who->duties);
    if (who->id == 0 || memcmp(&order, &who->duties_sent, sizeof order) == 0)
        return;
    who->duties_sent = order;
    seat *driver = learner_seat_of(self, who);
    if (driver != NULL)
        seat_order(driver, order.kind, order.bytes, order.size);
}

/* Nothing is marked once the lesson has taken the car over, at its end. */
static void instruct_examiner(lesson *self, const learner *who)
{
    const json_t *root = self->script->file.root, *named = json_object_get(root, "ignore");
    json_t *ignored = named != NULL ? json_deep_copy(named) : json_array();
    for (int kind = 0; (self->script->examining == EXAMINING_OFF || who->has_finished) && kind < FAULT_OTHER; kind++)
        json_array_append_new(ignored, json_string(fault_kind_names[kind]));
    lesson_announce(self, who, "examine",
                    json_pack("{sb sb so sb}", "tell", self->script->examining == EXAMINING_TELL, "looks",
                              json_flag_or(root, "looks", false), "ignore", ignored, "finished", who->has_finished));
}

void learner_brief_again(lesson *self, learner *who)
{
    who->duties_sent = (small_note){0};
    learner_send_duties(self, who);
    if (who->id == 0)
        return;
    learner_send_route(self, who, false);
    if (self->script != NULL)
        instruct_examiner(self, who);
}

static size_t drivers_wanted(const lesson *self)
{
    return self->script == NULL || self->now.is_barrier_lifted
               ? 1
               : (size_t)json_number_or(self->script->file.root, "wait_for", 1);
}

static learner *make_learner(lesson *self, const seat *who)
{
    size_t event_count = json_array_size(self->events);
    while (self->now.learners.count <= who->position)
        ARRAY_PUSH(&self->now.learners, (learner){0});
    while (self->now.firings.count < (self->now.learners.count + 1) * event_count)
        ARRAY_PUSH(&self->now.firings, (firing){.t = NAN});
    learner *made = &self->now.learners.items[who->position];
    hazards_abandon(self, made);
    *made = (learner){
        .id = who->identity.id,
        .position = who->position,
        .placed_t = school_time(who->school),
        .itinerary = self->plan != NULL ? plan_seat(self->plan, who->position) : NULL,
        .duties = {.is_at_barrier = drivers_wanted(self) > 1, .seed = (uint32_t)random_bits(&self->now.random)}};
    for (size_t event = 0; event < event_count; event++)
        *event_firing(self, event, made) = (firing){.t = NAN};
    return made;
}

void learner_seat(lesson *self, seat *who, bool is_back)
{
    if (!who->identity.is_driver)
        return;
    learner *seated = is_back ? learner_of(self, who) : NULL;
    if (seated == NULL) {
        seated = make_learner(self, who);
        const itinerary *planned = seated->itinerary;
        if (planned != NULL && planned->has_route && planned->way != NULL) {
            seated->way = planned->way;
            seated->along_m = planned->start_m;
        }
        if (planned != NULL && planned->has_start && !is_back) {
            seated->state.position = planned->start.at;
            lesson_make_room(self, planned->start.at, START_ROOM_M);
            seat_place(who, planned->start,
                       json_number_or(plan_seat_entry(self->plan, who->position), "speed_kmh", 0) / KMH_PER_M_S);
        }
    }
    learner_brief_again(self, seated);
}

void learner_finish(lesson *self, learner *who, const char *outcome, const char *text)
{
    if (who->has_finished)
        return;
    hazards_abandon(self, who);
    who->has_finished = true;
    who->duties = (duties){.is_held = true};
    learner_send_duties(self, who);
    if (self->script != NULL)
        instruct_examiner(self, who);
    learner_say(self, who, text, true);
    lesson_announce(self, who, "lesson_end", json_pack("{ss}", "outcome", outcome));
}

void learner_rate_sickness(lesson *self, learner *who, json_t *rating, const char *by)
{
    bool must_stop = who->sickness_limit > 0 && json_number_value(rating) >= who->sickness_limit;
    who->duties.question = 0;
    learner_send_duties(self, who);
    lesson_announce(self, who, "sickness", json_pack("{soss}", "rating", rating, "by", by));
    if (must_stop)
        learner_finish(self, who, "sickness", TR("The drive stops here. Look away from the screens, and rest."));
}

/* A record of the car from before it was put in its place may still be on its way. */
static bool is_in_place(const lesson *self, const learner *who, const source_driver *car)
{
    bool is_placed = who->has_begun || (who->itinerary != NULL && who->itinerary->has_start);
    return who->is_here || !is_placed ||
           xy_distance(xy_of(car->state.position), xy_of(who->state.position)) < PLACED_WITHIN_M ||
           self->t > who->placed_t + 2 * car->delay_s + PLACING_S;
}

static bool take_car(lesson *self, learner *who, const source_step *step)
{
    for (const source_driver *car = step->drivers; car < step->drivers + step->driver_count; car++)
        if (car->id == who->id && is_in_place(self, who, car)) {
            who->state = car->state;
            who->model = car->model;
            who->delay_s = car->delay_s;
            return true;
        }
    return false;
}

static void begin_if_all_are_ready(lesson *self, learner *who)
{
    size_t ready = 0;
    for (size_t position = 0; position < self->now.learners.count; position++)
        ready += self->now.learners.items[position].is_here || self->now.learners.items[position].has_begun;
    if (ready < drivers_wanted(self))
        return;
    who->has_begun = true;
    who->begun_t = self->world_t;
    who->duties.is_at_barrier = false;
}

void learner_step(lesson *self, learner *who, const source_step *step)
{
    who->is_here = who->id != 0 && take_car(self, who, step);
    if (!who->is_here)
        return;
    if (!who->has_begun) {
        begin_if_all_are_ready(self, who);
        if (who->has_begun && who->way != NULL && who->itinerary->end_left_m != 0)
            learner_mark_bay(self, who->itinerary);
        return;
    }
    double speed_m_s = fabs(learner_speed_m_s(who));
    who->driven_m += speed_m_s * WORLD_STEP_S;
    who->stood_s = speed_m_s < STANDING_M_S ? who->stood_s + WORLD_STEP_S : 0;
    if (who->way != NULL && !who->has_arrived && !who->has_finished)
        learner_follow_route(self, who);
    if (who->duties.question != 0 && self->world_t > who->asked_t + ANSWER_WITHIN_S)
        learner_rate_sickness(self, who, json_null(), "nobody");
}
