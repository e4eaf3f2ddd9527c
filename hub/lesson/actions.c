/* What a scenario's events do. The schema has already checked every field. */

#include "base/translate.h"
#include "lesson/state.h"

#define SICKNESS_LIMIT 12
#define SWING_PERIOD_S 30.0
#define SIDESTEP_S 3.0
#define LEAST_SIDESTEP_M 10.0
#define SEAT_PREFIX "seat:"

static void say(lesson *self, const json_t *action, learner *who)
{
    learner_say(self, who, json_text_or(action, "text", ""), json_flag_or(action, "aloud", true));
}

static void set_hazard(lesson *self, const json_t *action, learner *who)
{
    hazard *added = hazard_add(self, who, action, false);
    if (added == NULL)
        return;
    added->name = json_text_or(action, "name", NULL);
    added->has_place = json_object_get(action, "place") != NULL;
    if (added->has_place)
        added->place = plan_place(self->plan, json_object_get(action, "place"));
}

static void hold(lesson *self, const json_t *action, learner *who)
{
    (void)self;
    who->duties.is_at_barrier = strcmp(json_text_or(action, "do", ""), "hold") == 0;
}

static void switch_task(lesson *self, const json_t *action, learner *who)
{
    (void)self;
    bool is_detection = strcmp(json_text_or(action, "do", ""), "detection_task") == 0;
    *(is_detection ? &who->duties.has_detection_task : &who->duties.has_peripheral_targets) =
        json_flag_or(action, "on", true);
}

static void ask_sickness(lesson *self, const json_t *action, learner *who)
{
    who->sickness_limit = (int)json_number_or(action, "stop_at", SICKNESS_LIMIT);
    if (who->duties.question != 0)
        return;
    who->duties.question = ++self->now.last_number;
    who->asked_t = self->world_t;
}

static void begin_segment(lesson *self, const json_t *action, learner *who)
{
    lesson_announce(self, who, "segment", json_pack("{ss}", "name", json_text_or(action, "name", "")));
}

static void finish(lesson *self, const json_t *action, learner *who)
{
    learner_finish(self, who, "completed", json_text_or(action, "text", TR("That is the end of the lesson.")));
}

static actor *actor_named(lesson *self, const json_t *action)
{
    return actor_at(self, (size_t)scenario_find_named(self->script, "actors", json_text_or(action, "actor", "")));
}

static void drive(lesson *self, const json_t *action, const learner *cause)
{
    (void)cause;
    actor *driven = actor_named(self, action);
    driven->wanted_m_s = json_number_or(action, "speed_kmh", driven->wanted_m_s * KMH_PER_M_S) / KMH_PER_M_S;
    driven->rate_m_s2 = json_number_or(action, "rate_m_s2", driven->rate_m_s2);
    driven->swing_m_s = json_number_or(action, "swing_kmh", 0) / KMH_PER_M_S;
    driven->swing_period_s = json_number_or(action, "period_s", SWING_PERIOD_S);
    driven->swing_from_t = self->world_t;
    if (json_object_get(action, "left_m") != NULL)
        actor_sidestep(driven, json_number_or(action, "left_m", 0),
                       fmax(LEAST_SIDESTEP_M, SIDESTEP_S * driven->speed_m_s));
}

static void show(lesson *self, const json_t *action, const learner *cause)
{
    (void)cause;
    actor_named(self, action)->is_hidden = strcmp(json_text_or(action, "do", ""), "hide") == 0;
}

static void meet(lesson *self, const json_t *action, const learner *cause)
{
    (void)cause;
    meeting_begin(self, action);
}

/* A copy, with "seat:2" and "seat:this" turned into stations' ids. An empty seat is 0, which the command refuses. */
static json_t *with_stations(const lesson *self, json_t *value, const learner *cause)
{
    const char *text = json_string_value(value), *key;
    if (text != NULL && g_ascii_strncasecmp(text, SEAT_PREFIX, strlen(SEAT_PREFIX)) == 0) {
        text += strlen(SEAT_PREFIX);
        text += strspn(text, " ");
        const learner *meant = g_ascii_strcasecmp(text, "this") == 0
                                   ? cause
                                   : learner_at(self, (unsigned)g_ascii_strtoull(text, NULL, 10) - 1);
        return json_integer(meant != NULL ? meant->id : 0);
    }
    json_t *copy = json_copy(value), *child;
    size_t index;
    json_object_foreach (value, key, child)
        json_object_set_new(copy, key, with_stations(self, child, cause));
    json_array_foreach (value, index, child)
        json_array_set_new(copy, index, with_stations(self, child, cause));
    return copy;
}

static void command(lesson *self, const json_t *action, const learner *cause)
{
    json_array_append_new(self->commands, with_stations(self, json_object_get(action, "command"), cause));
}

void action_do(lesson *self, const json_t *action, learner *who, const learner *cause)
{
    static const struct {
        const char *name;
        void (*for_each)(lesson *self, const json_t *action, learner *who);
        void (*once)(lesson *self, const json_t *action, const learner *cause);
    } kinds[] = {
        {"say", say, NULL},
        {"hazard", set_hazard, NULL},
        {"hold", hold, NULL},
        {"release", hold, NULL},
        {"detection_task", switch_task, NULL},
        {"peripheral_targets", switch_task, NULL},
        {"ask_sickness", ask_sickness, NULL},
        {"segment", begin_segment, NULL},
        {"finish", finish, NULL},
        {"drive", NULL, drive},
        {"show", NULL, show},
        {"hide", NULL, show},
        {"meet", NULL, meet},
        {"command", NULL, command},
    };
    size_t kind = 0;
    while (kind + 1 < COUNT_OF(kinds) && strcmp(kinds[kind].name, json_text_or(action, "do", "")) != 0)
        kind++;
    if (kinds[kind].once != NULL) {
        kinds[kind].once(self, action, cause);
        return;
    }
    for (unsigned position = 0; position < self->now.learners.count; position++) {
        learner *each = learner_at(self, position);
        if (each != NULL && !each->has_finished && (who == NULL || who == each))
            kinds[kind].for_each(self, action, each);
    }
}
