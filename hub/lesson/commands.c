/* What an instructor can tell a lesson to do. */

#include "school/commands.h"
#include "lesson/state.h"

#define LEAST_ARRIVAL_S 1.0
#define MOST_ARRIVAL_S 8.0

static void command_choice(command_call *call, const char *key, const char *const *names, bool is_needed)
{
    const char *text = command_text(call, key, is_needed ? NULL : names[0]);
    if (text == NULL || json_choice_or(call->request, key, names, is_needed || command_has(call, key) ? -1 : 0) >= 0)
        return;
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    command_fail(call, "\"%s\" must be one of %s", key, all);
}

static learner *command_learner(command_call *call, lesson **own)
{
    seat *who = command_seat(call, "station");
    *own = who != NULL ? lesson_of(who->stage) : NULL;
    learner *found = who != NULL ? learner_of(*own, who) : NULL;
    if (who != NULL && (found == NULL || found->has_finished))
        command_fail(call, "that station is not driving");
    return call->has_failed ? NULL : found;
}

static void fire_hazard(void *context, command_call *call)
{
    (void)context;
    command_choice(call, "kind", HAZARD_NAMES, true);
    command_choice(call, "side", HAZARD_SIDES, false);
    command_number(call, "arrival_s", LEAST_ARRIVAL_S, MOST_ARRIVAL_S, LEAST_ARRIVAL_S);
    lesson *self = NULL;
    const learner *who = command_learner(call, &self);
    if (who != NULL && hazard_add(self, who, call->request, true) == NULL)
        command_fail(call, "that driver has as many hazards waiting as there can be");
}

static void trigger(void *context, command_call *call)
{
    (void)context;
    const char *name = command_text(call, "event", NULL);
    lesson *self = NULL;
    const learner *only = command_has(call, "station") ? command_learner(call, &self) : NULL;
    if (!command_has(call, "station"))
        self = lesson_of(command_stage(call));
    if (call->has_failed || self == NULL)
        return;
    long event = self->script != NULL ? scenario_find_named(self->script, "events", name) : -1;
    if (event < 0 ||
        !json_flag_or(json_object_get(json_array_get(self->events, (size_t)event), "when"), "instructor", false)) {
        command_fail(call, "no event \"%s\" waits for the instructor; the world's \"triggers\" lists those that do",
                     name);
        return;
    }
    for (unsigned position = 0; position < self->now.learners.count; position++) {
        const learner *who = learner_at(self, position);
        if (who != NULL && (only == NULL || only == who))
            event_firing(self, (size_t)event, who)->is_asked = true;
    }
}

static void rate_sickness(void *context, command_call *call)
{
    (void)context;
    double rating = command_number(call, "rating", 0, WORST_SICKNESS, NAN);
    lesson *self = NULL;
    learner *who = command_learner(call, &self);
    if (who != NULL)
        learner_rate_sickness(self, who, json_integer(llround(rating)), "instructor");
}

static void release(void *context, command_call *call)
{
    (void)context;
    lesson *self = lesson_of(command_stage(call));
    for (unsigned position = 0; self != NULL && position < self->now.learners.count; position++)
        self->now.learners.items[position].duties.is_at_barrier = false;
    if (self != NULL)
        self->now.is_barrier_lifted = true;
}

void lessons_add_commands(school *host)
{
    school_add_command(host, (school_command_kind){"hazard", "station kind arrival_s side", fire_hazard, NULL});
    school_add_command(host, (school_command_kind){"trigger", "event station world", trigger, NULL});
    school_add_command(host, (school_command_kind){"rate_sickness", "station rating", rate_sickness, NULL});
    school_add_command(host, (school_command_kind){"lift_barrier", "world", release, NULL});
}
