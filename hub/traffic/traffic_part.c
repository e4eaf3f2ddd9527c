#include "traffic/traffic_part.h"

#include "base/json_file.h"
#include "school/commands.h"
#include "traffic/traffic_source.h"

#include <string.h>

#define SOURCE_NAME "traffic"

_Static_assert((int)MOST_PLANNED_TRAFFIC == (int)MOST_TRAFFIC, "a plan may ask for as much traffic as there can be");

static void add_source(stage *where, size_t users)
{
    stage_add_source(where, SOURCE_NAME,
                     traffic_source_create(where->city->town, where->city->roads, users, where->plan.seed));
}

static bool open_stage(__attribute__((unused)) void *context, stage *opened, __attribute__((unused)) error *err)
{
    if (opened->plan.traffic > 0)
        add_source(opened, opened->plan.traffic);
    return true;
}

static void describe_stage(__attribute__((unused)) void *context, const stage *described, json_t *state)
{
    const void *source = stage_find_source(described, SOURCE_NAME);
    json_object_set_new(state, "traffic", json_integer(source != NULL ? (json_int_t)traffic_source_users(source) : 0));
}

static void change_numbers(__attribute__((unused)) void *context, command_call *call)
{
    stage *where = command_stage(call);
    size_t users = (size_t)command_number(call, "count", 0, MOST_TRAFFIC, NAN);
    if (call->has_failed)
        return;
    /* A source that began full would put its users, and its parked cars, in front of those who are here. */
    if (users > 0 && stage_find_source(where, SOURCE_NAME) == NULL)
        add_source(where, where->seats.count > 0 ? 0 : users);
    void *source = stage_find_source(where, SOURCE_NAME);
    if (source != NULL)
        traffic_source_set_users(source, users);
}

static void take_collision(__attribute__((unused)) void *context, const happening *what)
{
    if (strcmp(what->kind, "collision") != 0 || what->stage == NULL || what->seat == NULL)
        return;
    void *source = stage_find_source(what->stage, SOURCE_NAME);
    traffic_outsider striker = {.model = what->seat->identity.model, .state.position = what->place};
    if (source != NULL)
        traffic_source_knock(source, (uint32_t)json_number_or(what->details, "struck", 0), &striker,
                             json_number_or(what->details, "closing_speed", 0));
}

void traffic_join_school(school *host)
{
    school_add_part(host, (school_part){.name = SOURCE_NAME,
                                        .open_stage = open_stage,
                                        .happened = take_collision,
                                        .describe_stage = describe_stage});
    school_add_command(host, (school_command_kind){"traffic", "world count", change_numbers, NULL});
}
