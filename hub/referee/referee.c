#include "referee/referee.h"

#include "referee/judge.h"
#include "referee/props.h"
#include "referee/ties.h"
#include "school/commands.h"

#include <glib.h>

#define NAME "referee"
#define FURTHEST_M 2.5e5

typedef struct tallies {
    uint32_t collisions, ties;
} tallies;

/* One for each stage. */
typedef struct referee {
    judge *judge;
    props *props;
    ties ties;
} referee;

static referee *referee_of(const stage *place)
{
    return place != NULL ? stage_find_source(place, NAME) : NULL;
}

static void step(void *context, __attribute__((unused)) world *host, const source_step *now)
{
    referee *self = context;
    judge_step(self->judge, now);
    props_step(self->props, now);
    ties_step(&self->ties, now->t);
}

static void free_referee(void *context)
{
    referee *self = context;
    judge_free(self->judge);
    props_free(self->props);
    ARRAY_FREE(&self->ties.items);
    g_free(self);
}

static void *save(void *context)
{
    return props_save(((referee *)context)->props);
}

static void restore(void *context, const void *saved, __attribute__((unused)) world *host, const source_step *now)
{
    referee *self = context;
    judge_forget(self->judge);
    props_restore(self->props, saved, now->t);
}

static bool open_stage(void *context, stage *opened, __attribute__((unused)) error *err)
{
    tallies *counts = context;
    referee *self = g_new(referee, 1);
    *self = (referee){judge_create(opened, &counts->collisions),
                      props_create(opened),
                      {.place = opened, .last_number = &counts->ties}};
    stage_add_source(opened, NAME, (entity_source){self, step, free_referee, save, restore, g_free});
    return true;
}

static void seated(__attribute__((unused)) void *context, seat *who, __attribute__((unused)) bool is_back)
{
    props_introduce(referee_of(who->stage)->props, who);
}

static void unseated(__attribute__((unused)) void *context, seat *who)
{
    ties_part(&referee_of(who->stage)->ties, who->identity.id, CAUSE_SILENCE);
}

static void reported(__attribute__((unused)) void *context, seat *who, note report, double now_t)
{
    referee *self = report.kind == REPORT_FEELING && who->identity.is_driver ? referee_of(who->stage) : NULL;
    feeling item;
    if (self == NULL || !feeling_unpack(&item, report.bytes, report.size))
        return;
    if (item.kind == FEELING_CLAIM) {
        props_remind(self->props, who, item.id);
        judge_take_claim(self->judge, who, &item, now_t);
    } else if (item.kind == FEELING_SHOVE) {
        props_take_shove(self->props, who, &item);
    } else {
        ties_take(&self->ties, who, &item, now_t);
    }
}

static void describe_seat(__attribute__((unused)) void *context, const seat *who, json_t *state)
{
    if (who->stage != NULL)
        ties_describe(&referee_of(who->stage)->ties, who, state);
}

static void run_tow(__attribute__((unused)) void *context, command_call *call)
{
    seat *front = command_seat(call, "front");
    seat *back = command_seat(call, "back");
    bool is_bar = command_flag(call, "bar", false);
    call->has_failed = call->has_failed || !ties_tow(&referee_of(front->stage)->ties, front, back, is_bar, call->err);
}

static void run_ride(__attribute__((unused)) void *context, command_call *call)
{
    seat *instructor = command_seat(call, "instructor");
    seat *learner = command_seat(call, "learner");
    bool links_wheels = command_flag(call, "link_wheels", false);
    call->has_failed =
        call->has_failed || !ties_ride(&referee_of(learner->stage)->ties, learner, instructor, links_wheels, call->err);
}

static void run_unhitch(__attribute__((unused)) void *context, command_call *call)
{
    const seat *who = command_seat(call, "station");
    if (!call->has_failed && !ties_part(&referee_of(who->stage)->ties, who->identity.id, CAUSE_UNHITCHED))
        command_fail(call, "%s is not coupled to anyone", who->name);
}

static void run_prop(__attribute__((unused)) void *context, command_call *call)
{
    static const struct {
        const char *name;
        body_model model;
    } kinds[] = {{"cone", BODY_CONE}, {"ball", BODY_BALL}, {"car", BODY_HATCHBACK}, {"beam", BODY_BEAM}};
    const stage *place = command_stage(call);
    const char *kind = command_text(call, "kind", NULL);
    xy at = {command_number(call, "x", -FURTHEST_M, FURTHEST_M, NAN), 0};
    at.y = command_number(call, "y", -FURTHEST_M, FURTHEST_M, NAN);
    double heading_rad = command_number(call, "heading", -2 * M_PI, 2 * M_PI, 0);
    if (call->has_failed)
        return;
    for (size_t index = 0; index < G_N_ELEMENTS(kinds); index++) {
        if (g_strcmp0(kind, kinds[index].name) != 0)
            continue;
        uint32_t id = props_add(referee_of(place)->props, kinds[index].model, at, heading_rad);
        if (id == 0)
            command_fail(call, "a world holds at most %d props; clear them first", MOST_PROPS);
        json_object_set_new(call->reply, "id", json_integer(id));
        return;
    }
    command_fail(call, "\"kind\" must be cone, ball, car or beam");
}

static void run_clear_props(__attribute__((unused)) void *context, command_call *call)
{
    const stage *place = command_stage(call);
    if (!call->has_failed)
        props_clear(referee_of(place)->props);
}

void referee_join_school(school *host)
{
    school_add_part(host, (school_part){.name = NAME,
                                        .context = g_new0(tallies, 1),
                                        .open_stage = open_stage,
                                        .seated = seated,
                                        .unseated = unseated,
                                        .reported = reported,
                                        .describe_seat = describe_seat,
                                        .free = g_free});
    school_add_command(host, (school_command_kind){"tow", "front back bar world", run_tow, NULL});
    school_add_command(host, (school_command_kind){"ride", "instructor learner link_wheels world", run_ride, NULL});
    school_add_command(host, (school_command_kind){"unhitch", "station world", run_unhitch, NULL});
    school_add_command(host, (school_command_kind){"prop", "kind x y heading world", run_prop, NULL});
    school_add_command(host, (school_command_kind){"clear_props", "world", run_clear_props, NULL});
}
