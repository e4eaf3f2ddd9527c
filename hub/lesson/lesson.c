/* A lesson as one of a world's sources: its steps, and saving it for a rewind. */

#include "lesson/state.h"
#include "traffic/traffic_source.h"

#define SOURCE_NAME "lesson"

#define COPY_ITEMS(array)                                                                                              \
    ((array).items = g_memdup2((array).items, (array).count * sizeof(*(array).items)), (array).capacity = (array).count)

static lesson_progress copy_progress(const lesson_progress *original)
{
    lesson_progress copy = *original;
    COPY_ITEMS(copy.learners);
    COPY_ITEMS(copy.firings);
    COPY_ITEMS(copy.actors);
    COPY_ITEMS(copy.hazards);
    COPY_ITEMS(copy.meetings);
    return copy;
}

static void release_progress(lesson_progress *self)
{
    ARRAY_FREE(&self->learners);
    ARRAY_FREE(&self->firings);
    ARRAY_FREE(&self->actors);
    ARRAY_FREE(&self->hazards);
    ARRAY_FREE(&self->meetings);
}

lesson *lesson_of(const stage *host)
{
    return host != NULL ? stage_find_source(host, SOURCE_NAME) : NULL;
}

const journey *lesson_keep_journey(lesson *self, const city_route *lanes)
{
    journey *made = journey_create(self->town, lanes->items, lanes->count);
    g_ptr_array_add(self->journeys, made);
    return made;
}

void lesson_announce(lesson *self, const learner *who, const char *kind, json_t *details)
{
    school_announce(self->stage->school, (happening){.kind = kind,
                                                     .stage = self->stage,
                                                     .seat = who != NULL ? learner_seat_of(self, who) : NULL,
                                                     .details = details});
}

void lesson_make_room(lesson *self, xyz place, double radius_m)
{
    void *streets = stage_find_source(self->stage, "traffic");
    if (streets != NULL)
        traffic_source_make_room(streets, xy_of(place), radius_m);
}

static void tell_traffic(lesson *self)
{
    void *streets = stage_find_source(self->stage, "traffic");
    for (size_t index = 0; streets != NULL && index < self->now.actors.count; index++) {
        const actor *one = actor_at(self, index);
        if (one->id != 0)
            traffic_source_expect(streets, (traffic_outsider){one->id, one->model, one->state, false});
        if (one->is_used && one->clearing_m > 0)
            traffic_source_forbid_parking(streets, one->home, one->clearing_m);
    }
}

static void step_lesson(void *context, world *host, const source_step *step)
{
    (void)host;
    lesson *self = context;
    self->t = step->t;
    self->world_t = step->world_t;
    for (size_t position = 0; position < self->now.learners.count; position++)
        learner_step(self, &self->now.learners.items[position], step);
    events_step(self);
    hazards_step(self);
    meetings_step(self);
    actors_step(self);
    actors_show(self, step);
    for (size_t position = 0; position < self->now.learners.count; position++)
        learner_send_duties(self, &self->now.learners.items[position]);
    tell_traffic(self);
}

static void *save_lesson(void *context)
{
    lesson_progress copy = copy_progress(&((lesson *)context)->now);
    return g_memdup2(&copy, sizeof copy);
}

static void discard_save(void *saved)
{
    release_progress(saved);
    g_free(saved);
}

/* The cars are put back a moment later, and until then say nothing of where their drivers are on their routes. */
static void restore_lesson(void *context, const void *saved, world *host, const source_step *step)
{
    (void)host;
    lesson *self = context;
    uint32_t last_number = self->now.last_number;
    actors_withdraw(self);
    release_progress(&self->now);
    self->now = copy_progress(saved);
    self->now.last_number = last_number;
    self->t = step->t;
    self->world_t = step->world_t;
    for (size_t index = 0; index < self->now.actors.count; index++)
        actor_at(self, index)->id = 0;
    actors_show(self, step);
    for (size_t position = 0; position < self->now.learners.count; position++) {
        learner *who = &self->now.learners.items[position];
        who->is_here = false;
        who->placed_t = step->t;
        who->duties.cue = (hazard_cue){.kind = CUE_NONE};
        learner_brief_again(self, who);
    }
    for (size_t index = 0; index < self->stage->seats.count; index++)
        if (learner_of(self, self->stage->seats.items[index]) == NULL)
            learner_seat(self, self->stage->seats.items[index], false);
}

static void free_lesson(void *context)
{
    lesson *self = context;
    release_progress(&self->now);
    ARRAY_FREE(&self->neighbours);
    json_decref(self->commands);
    g_ptr_array_unref(self->journeys);
    plan_free(self->plan);
    scenario_free(self->script);
    g_free(self);
}

static void free_journey(void *way)
{
    journey_free(way);
}

bool lesson_open(stage *host, scenario *script, error *err)
{
    lesson *self = g_new0(lesson, 1);
    *self = (lesson){.stage = host,
                     .town = host->city->town,
                     .script = script,
                     .journeys = g_ptr_array_new_with_free_func(free_journey),
                     .commands = json_array(),
                     .now.random = {host->plan.seed},
                     .neighbours_t = NAN};
    stage_add_source(host, SOURCE_NAME,
                     (entity_source){self, step_lesson, free_lesson, save_lesson, restore_lesson, discard_save});
    if (script == NULL)
        return true;
    self->plan = plan_create(script, self->town, err);
    if (self->plan == NULL)
        return false;
    self->events = json_object_get(script->file.root, "events");
    const itinerary *first = plan_seat(self->plan, 0);
    void *streets = stage_find_source(host, "traffic");
    if (streets != NULL && first != NULL && first->has_start)
        traffic_source_begin_at(streets, first->start);
    actors_add_scripted(self);
    return true;
}
