/* The commands that run a world's clock and weather, and mark its moments. */
#include "school/state.h"

static void reply_with_clock(command_call *call, const stage *where)
{
    const world_clock *clock = world_clock_of(where->world);
    json_object_update_new(call->reply, json_pack("{sf si sb}", "world_t", stage_world_t(where), "attempt",
                                                  clock->attempt, "paused", clock->is_paused));
}

/* With no "world", the whole class. */
static void for_each_stage(command_call *call, void (*act)(command_call *call, stage *where))
{
    stage *named = command_has(call, "world") ? command_stage(call) : NULL;
    for (size_t index = 0; index < call->school->stages.count && !call->has_failed; index++)
        if (named == NULL || named == call->school->stages.items[index])
            act(call, call->school->stages.items[index]);
    if (!call->has_failed && (named != NULL || call->school->stages.count == 1))
        reply_with_clock(call, command_stage(call));
}

static void pause_stage(__attribute__((unused)) command_call *call, stage *where)
{
    stage_set_paused(where, true);
}

static void resume_stage(command_call *call, stage *where)
{
    if (where->has_ended && (command_has(call, "world") || call->school->stages.count == 1))
        command_fail(call, "the lesson has ended; rewind it, or load another");
    stage_set_paused(where, false);
}

static void end_stage(__attribute__((unused)) command_call *call, stage *where)
{
    stage_end(where);
}

static void change_conditions(command_call *call, stage *where)
{
    world_conditions conditions = command_conditions(call, *world_conditions_of(where->world));
    if (!call->has_failed)
        stage_set_conditions(where, conditions);
}

static void run_pause(__attribute__((unused)) void *context, command_call *call)
{
    for_each_stage(call, pause_stage);
}

static void run_resume(__attribute__((unused)) void *context, command_call *call)
{
    for_each_stage(call, resume_stage);
}

static void run_end(__attribute__((unused)) void *context, command_call *call)
{
    for_each_stage(call, end_stage);
}

static void run_conditions(__attribute__((unused)) void *context, command_call *call)
{
    for_each_stage(call, change_conditions);
}

static void run_rewind(__attribute__((unused)) void *context, command_call *call)
{
    stage *where = command_stage(call);
    if (where == NULL)
        return;
    double from_world_t = stage_world_t(where);
    double wanted_world_t = command_number(call, "world_t", 0, from_world_t, NAN);
    bool is_paused = command_flag(call, "paused", world_clock_of(where->world)->is_paused);
    if (call->has_failed)
        return;
    double world_t = timeline_rewind(where, wanted_world_t);
    json_t *details = json_pack("{sf sf}", "from_world_t", from_world_t, "world_t", world_t);
    school_announce(call->school, (happening){.kind = "rewind", .stage = where, .details = details});
    stage_set_paused(where, is_paused);
    reply_with_clock(call, where);
}

static void run_mark(__attribute__((unused)) void *context, command_call *call)
{
    const char *text = command_text(call, "text", "");
    const seat *who = command_has(call, "station") ? command_seat(call, "station") : NULL;
    bool has_stage = command_has(call, "world") || (who == NULL && call->school->stages.count == 1);
    stage *where = has_stage ? command_stage(call) : NULL;
    if (call->has_failed)
        return;
    school_announce(
        call->school,
        (happening){.kind = "mark", .stage = where, .seat = who, .details = json_pack("{ss}", "text", text)});
    json_object_set_new(call->reply, "t", json_real(call->school->now_t));
}

void add_stage_commands(school *self)
{
    const school_command_kind kinds[] = {
        {"start", "world", run_resume, NULL},
        {"pause", "world", run_pause, NULL},
        {"resume", "world", run_resume, NULL},
        {"end", "world", run_end, NULL},
        {"rewind", "world world_t paused", run_rewind, NULL},
        {"conditions", "world hour rain fog", run_conditions, NULL},
        {"mark", "world station text", run_mark, NULL},
    };
    for (size_t index = 0; index < COUNT_OF(kinds); index++)
        school_add_command(self, kinds[index]);
}
