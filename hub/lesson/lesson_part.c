#include "lesson/lesson_part.h"

#include "lesson/state.h"
#include "school/commands.h"

#define LAST_WORDS_S 0.5 /* for the end's orders and samples to cross, before the world stops */
#define OLDEST_STIMULUS_S 10.0
#define ROUTE_POINT_EVERY_M 20.0

enum {
    LARGEST_REPORT_BYTES = 512,
    MOST_ROUTE_POINTS = 60,
    LONGEST_RESPONSE_MS = 2500
};

/* The text goes with the plan, so that the stage runs what was checked here even if the file changes. */
static bool plan_lesson(void *context, stage_plan *planned, error *err)
{
    (void)context;
    scenario *script = scenario_load(planned->lesson, planned->parameters, err);
    if (script == NULL)
        return false;
    if (json_object_get(script->file.root, "city") != NULL || g_strcmp0(planned->city, "pad") == 0) {
        g_free(planned->city);
        planned->city = g_strdup(script->city);
    }
    planned->traffic = script->traffic;
    planned->seed = script->seed;
    planned->conditions = script->conditions;
    g_autofree char *label = g_utf8_make_valid(script->file.label, -1);
    planned->script = json_pack("{ss ss ss}", "label", label, "title", script->title, "text", script->file.text);
    scenario_free(script);
    return true;
}

bool lessons_check_commands(const school *host, const scenario *script, error *err)
{
    size_t index, inner;
    json_t *event, *action;
    json_array_foreach (json_object_get(script->file.root, "events"), index, event)
        json_array_foreach (json_object_get(event, "do"), inner, action) {
            const json_t *request = json_object_get(action, "command");
            if (request != NULL && !school_knows_command(host, request, err))
                return json_file_refuse(&script->file, request, NULL, err, "%s", err->message);
        }
    return true;
}

static bool open_stage(void *context, stage *opened, error *err)
{
    (void)context;
    const char *text = json_text_or(opened->plan.script, "text", NULL);
    if (text == NULL)
        return lesson_open(opened, NULL, err);
    scenario *script = scenario_parse(json_text_or(opened->plan.script, "label", ""), text, strlen(text),
                                      opened->plan.parameters, err);
    return script != NULL && lesson_open(opened, script, err) && lessons_check_commands(opened->school, script, err);
}

static void seated(void *context, seat *who, bool is_back)
{
    (void)context;
    learner_seat(lesson_of(who->stage), who, is_back);
}

static void take_response(seat *who, const char *kind, const json_t *report)
{
    static const char *const sides[] = {"left", "right", NULL};
    double response_ms = json_number_or(report, "response_ms", NAN), now_t = school_time(who->school);
    int side = json_choice_or(report, "side", sides, -1);
    json_t *details =
        json_pack("{so sb ss*}", "response_ms",
                  response_ms >= 0 && response_ms <= LONGEST_RESPONSE_MS ? json_real(response_ms) : json_null(),
                  "too_early", json_flag_or(report, "too_early", false), "side", side >= 0 ? sides[side] : NULL);
    school_announce(who->school,
                    (happening){.kind = kind,
                                .seat = who,
                                .details = details,
                                .t = clamp(json_number_or(report, "t", now_t), now_t - OLDEST_STIMULUS_S, now_t)});
}

/* A report counts only while its station has been asked for it. */
static void reported(void *context, seat *who, note given, double now_t)
{
    (void)context, (void)now_t;
    lesson *self = lesson_of(who->stage);
    learner *pupil = learner_of(self, who);
    if (given.kind != REPORT_LESSON || pupil == NULL || given.size > LARGEST_REPORT_BYTES)
        return;
    json_auto_t *report = json_loadb((const char *)given.bytes, given.size, 0, NULL);
    const char *kind = json_text_or(report, "report", "");
    double rating = json_number_or(report, "rating", -1);
    if (strcmp(kind, "hazard") == 0)
        hazard_take_showing(self, pupil, report);
    else if (strcmp(kind, "detection") == 0 && pupil->duties.has_detection_task)
        take_response(who, "detection", report);
    else if (strcmp(kind, "peripheral") == 0 && pupil->duties.has_peripheral_targets)
        take_response(who, "peripheral", report);
    else if (strcmp(kind, "sickness") == 0 && pupil->duties.question != 0 &&
             json_number_or(report, "number", 0) == pupil->duties.question && rating >= 0 && rating <= WORST_SICKNESS)
        learner_rate_sickness(self, pupil, json_integer((json_int_t)rating), "driver");
}

/* A seat that has gone for good, or to another world, gives its position up. One that is only away keeps it. */
static void forget_leavers(lesson *self)
{
    for (unsigned position = 0; position < self->now.learners.count; position++) {
        learner *who = learner_at(self, position);
        const seat *own = who != NULL ? school_find_seat(self->stage->school, who->id) : NULL;
        if (who != NULL && (own == NULL || (own->stage != NULL && own->stage != self->stage))) {
            hazards_abandon(self, who);
            *who = (learner){0};
        }
    }
}

static bool have_all_finished(const lesson *self)
{
    size_t finished = 0;
    for (unsigned position = 0; position < self->now.learners.count; position++) {
        const learner *who = learner_at(self, position);
        if (who == NULL || learner_seat_of(self, who) == NULL)
            continue;
        if (!who->has_finished || who->stood_s < LAST_WORDS_S)
            return false;
        finished++;
    }
    return finished > 0;
}

/* A command is for the lesson's own world unless it says otherwise, and may close that. */
static void run_commands(school *host, uint32_t id, json_t *requests)
{
    size_t index;
    json_t *request;
    json_array_foreach (requests, index, request) {
        error problem;
        if (school_command_takes(host, request, "world") && json_object_get(request, "station") == NULL &&
            json_object_get(request, "stations") == NULL)
            json_object_update_missing_new(request, json_pack("{sI}", "world", (json_int_t)id));
        json_auto_t *reply = school_do(host, request, &problem);
        if (reply == NULL)
            school_announce(host, (happening){.kind = "lesson_problem",
                                              .stage = school_find_stage(host, id),
                                              .details = json_pack("{ss}", "text", problem.message)});
    }
}

static void tick(void *context, double now_t)
{
    (void)now_t;
    school *host = context;
    for (size_t index = 0; index < school_stage_count(host); index++) {
        stage *each = school_stage_at(host, index);
        lesson *self = lesson_of(each);
        forget_leavers(self);
        if (json_array_size(self->commands) > 0) {
            json_auto_t *requests = self->commands;
            self->commands = json_array();
            run_commands(host, each->id, requests);
        } else if (!each->has_ended && have_all_finished(self)) {
            stage_end(each);
        }
    }
}

static void describe_stage(void *context, const stage *described, json_t *state)
{
    (void)context;
    const lesson *self = lesson_of(described);
    json_t *triggers = json_array(), *event;
    size_t index;
    json_array_foreach (self->events, index, event)
        if (json_flag_or(json_object_get(event, "when"), "instructor", false))
            json_array_append_new(triggers, json_string(json_text_or(event, "name", "")));
    json_object_set_new(state, "triggers", triggers);
    json_object_set_new(state, "title", self->script != NULL ? json_string(self->script->title) : json_null());
}

static json_t *describe_route(const learner *who)
{
    json_t *points = json_array();
    double ahead_m = who->way != NULL && !who->has_arrived ? learner_end_m(who) - who->along_m : 0;
    int count = (int)fmin(ceil(ahead_m / ROUTE_POINT_EVERY_M), MOST_ROUTE_POINTS);
    for (int point = 0; count > 0 && point <= count; point++) {
        xyz at = journey_pose_at(who->way, who->along_m + fmin(point * ROUTE_POINT_EVERY_M, ahead_m)).at;
        json_array_append_new(points, json_pack("[II]", (json_int_t)llround(at.x), (json_int_t)llround(at.y)));
    }
    return points;
}

static void describe_seat(void *context, const seat *who, json_t *state)
{
    (void)context;
    const lesson *self = lesson_of(who->stage);
    const learner *pupil = learner_of(self, who);
    if (pupil == NULL)
        return;
    json_t *hazards = json_array();
    for (const hazard *each = self->now.hazards.items;
         each != NULL && each < self->now.hazards.items + self->now.hazards.count; each++)
        if (each->position == pupil->position)
            json_array_append_new(hazards, json_pack("{ss ss}", "kind", HAZARD_NAMES[each->kind], "state",
                                                     each->phase == PHASE_SEEKING ? "waiting"
                                                     : each->phase == PHASE_SET   ? "set"
                                                                                  : "running"));
    json_object_set_new(state, "hazards", hazards);
    json_object_set_new(state, "route", describe_route(pupil));
    json_object_set_new(state, "finished", json_boolean(pupil->has_finished));
    json_object_set_new(state, "at_barrier", json_boolean(pupil->duties.is_at_barrier));
}

void lessons_join_school(school *host)
{
    school_add_part(host, (school_part){.name = "lessons",
                                        .context = host,
                                        .plan_lesson = plan_lesson,
                                        .open_stage = open_stage,
                                        .seated = seated,
                                        .reported = reported,
                                        .tick = tick,
                                        .describe_stage = describe_stage,
                                        .describe_seat = describe_seat});
    lessons_add_commands(host);
}
