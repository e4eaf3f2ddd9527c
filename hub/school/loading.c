/* The "load" command: a city and a lesson for a world, for chosen stations, or for each station alone. */
#include "school/state.h"

#define DEFAULT_CITY "harbour"

enum {
    MOST_WORLDS = 64
};

typedef ARRAY(seat *) seat_list;

enum {
    FREE_DRIVE_TRAFFIC = 150
};

static void replace_text(char **place, const char *text)
{
    char *copy = g_strdup(text);
    g_free(*place);
    *place = copy;
}

static void plan_lesson(command_call *call, stage_plan *plan)
{
    const school *host = call->school;
    for (size_t index = 0; index < host->parts.count; index++) {
        const school_part *part = &host->parts.items[index];
        if (part->plan_lesson != NULL) {
            call->has_failed = !part->plan_lesson(part->context, plan, call->err);
            return;
        }
    }
    command_fail(call, "this hub runs no lessons");
}

/* What the user asks for goes over what the lesson sets, and that over the city which is loaded now. */
static stage_plan make_plan(command_call *call, const stage *before)
{
    stage_plan plan = {.city = g_strdup(before != NULL ? before->plan.city : DEFAULT_CITY),
                       .conditions = DEFAULT_CONDITIONS};
    if (command_has(call, "parameters")) {
        plan.parameters = json_deep_copy(json_object_get(call->request, "parameters"));
        if (!json_is_object(plan.parameters) || !command_has(call, "lesson"))
            command_fail(call, "\"parameters\" must be an object, and needs a \"lesson\"");
    }
    if (command_has(call, "lesson"))
        plan.lesson = g_strdup(command_text(call, "lesson", NULL));
    if (plan.lesson != NULL && !call->has_failed)
        plan_lesson(call, &plan);

    replace_text(&plan.city, command_text(call, "city", plan.city));
    if (plan.lesson == NULL && g_strcmp0(plan.city, "pad") != 0)
        plan.traffic = FREE_DRIVE_TRAFFIC;
    plan.traffic = (size_t)command_number(call, "traffic", 0, MOST_PLANNED_TRAFFIC, (double)plan.traffic);
    const json_t *seed = json_object_get(call->request, "seed");
    if (json_is_integer(seed) && json_integer_value(seed) >= 0)
        plan.seed = (uint64_t)json_integer_value(seed);
    else if (command_has(call, "seed"))
        command_fail(call, "\"seed\" must be a whole number from 0 up");
    plan.conditions = command_conditions(call, plan.conditions);
    return plan;
}

static seat_list seats_at_home_in(const school *host, const stage *home)
{
    seat_list found = {0};
    for (size_t index = 0; index < host->seats.count; index++)
        if (home == NULL || host->seats.items[index]->state->home == home)
            ARRAY_PUSH(&found, host->seats.items[index]);
    return found;
}

static seat_list named_seats(command_call *call)
{
    seat_list found = {0};
    const json_t *ids = json_object_get(call->request, "stations");
    for (size_t index = 0; index < json_array_size(ids); index++) {
        seat *named = school_find_seat(call->school, (uint32_t)json_integer_value(json_array_get(ids, index)));
        ARRAY_TAKE_OUT(&found, named);
        if (named != NULL)
            ARRAY_PUSH(&found, named);
    }
    if (found.count == 0 || found.count != json_array_size(ids))
        command_fail(call, "\"stations\" must be a list of different stations' ids; GET /api/state lists them");
    return found;
}

/* `id` is 0 for a new world. */
static stage *open_as_asked(command_call *call, const stage *before, uint32_t id)
{
    stage_plan plan = make_plan(call, before);
    bool is_paused = command_flag(call, "paused", false);
    if (call->has_failed) {
        stage_plan_clear(&plan);
        return NULL;
    }
    stage *opened = stage_open(call->school, plan, id != 0 ? id : ++call->school->last_stage_id, is_paused, call->err);
    call->has_failed = opened == NULL;
    return opened;
}

static void move_in(command_call *call, stage *home, seat *const *seats, size_t count)
{
    for (size_t index = 0; index < count; index++)
        seat_set_home(seats[index], home);
    json_array_append_new(json_object_get(call->reply, "worlds"), json_integer(home->id));
    json_t *details = json_pack("{ss ss?}", "city", home->plan.city, "lesson", home->plan.lesson);
    school_announce(call->school, (happening){.kind = "load", .stage = home, .details = details});
    for (size_t index = 0; index < count; index++)
        seat_settle(seats[index]);
}

/* Other worlds that this leaves empty close at the next tick. */
static void load_in_place(command_call *call, stage *before, seat_list seats)
{
    school *host = call->school;
    stage *opened = open_as_asked(call, before, before != NULL ? before->id : 0);
    if (opened == NULL)
        return;
    if (before == NULL)
        ARRAY_PUSH(&host->stages, opened);
    for (size_t index = 0; index < host->stages.count; index++)
        if (host->stages.items[index] == before)
            host->stages.items[index] = opened;
    for (size_t index = 0; index < seats.count; index++)
        seat_leave_stage(seats.items[index]);
    move_in(call, opened, seats.items, seats.count);
    if (before != NULL)
        stage_close(before);
}

/* All are opened before anybody moves, so that a failure changes nothing. */
static void load_in_new_worlds(command_call *call, seat_list seats, bool is_separate)
{
    school *host = call->school;
    size_t first = host->stages.count;
    size_t wanted = is_separate ? seats.count : 1;
    if (seats.count == 0)
        command_fail(call, "no station has joined, so there is nobody to give a world to");
    if (first + wanted > MOST_WORLDS)
        command_fail(call, "that would make over %d worlds, which is the most", MOST_WORLDS);
    for (size_t index = 0; index < wanted && !call->has_failed; index++) {
        stage *opened = open_as_asked(call, seats.items[index]->state->home, 0);
        if (opened != NULL)
            ARRAY_PUSH(&host->stages, opened);
    }
    for (size_t index = 0; index < wanted && !call->has_failed; index++)
        move_in(call, host->stages.items[first + index], &seats.items[index], is_separate ? 1 : seats.count);
}

static void load(__attribute__((unused)) void *context, command_call *call)
{
    school *host = call->school;
    json_object_set_new(call->reply, "worlds", json_array());
    bool is_separate = command_flag(call, "separately", false);
    bool names_seats = command_has(call, "stations");
    stage *named = command_has(call, "world") ? command_stage(call) : NULL;
    if (named != NULL && names_seats)
        command_fail(call, "give \"world\" or \"stations\", not both");
    seat_list seats = names_seats ? named_seats(call) : seats_at_home_in(host, named);

    if (!call->has_failed && (names_seats || is_separate))
        load_in_new_worlds(call, seats, is_separate);
    else if (!call->has_failed)
        load_in_place(call, named != NULL || host->stages.count == 0 ? named : host->stages.items[0], seats);
    ARRAY_FREE(&seats);
}

void add_loading_command(school *self)
{
    const char *keys = "city lesson parameters traffic seed hour rain fog paused world stations separately";
    school_add_command(self, (school_command_kind){"load", keys, load, NULL});
}
