#include "school/state.h"

#include <string.h>

typedef struct named_source {
    struct named_source *next;
    const char *name;
    void *context;
} named_source;

void stage_plan_clear(stage_plan *self)
{
    g_free(self->city);
    g_free(self->lesson);
    json_decref(self->parameters);
    json_decref(self->script);
    *self = (stage_plan){0};
}

static void close_for_parts(stage *self, size_t part_count)
{
    for (size_t index = part_count; index-- > 0;) {
        const school_part *part = &self->school->parts.items[index];
        if (part->close_stage != NULL)
            part->close_stage(part->context, self);
    }
    timeline_free(self->timeline);
    exchange_remove_world(self->school->exchange, self->world);
    while (self->sources != NULL) {
        g_autofree named_source *first = self->sources;
        self->sources = first->next;
    }
    stage_plan_clear(&self->plan);
    ARRAY_FREE(&self->seats);
    g_free(self);
}

stage *stage_open(school *host, stage_plan plan, uint32_t id, bool is_paused, error *err)
{
    const school_city *opened = host->options.open_city(host->options.city_context, plan.city, err);
    if (opened == NULL) {
        stage_plan_clear(&plan);
        return NULL;
    }
    stage *self = g_new(stage, 1);
    *self = (stage){.school = host,
                    .id = id,
                    .number = ++host->last_stage_number,
                    .plan = plan,
                    .city = opened,
                    .world = exchange_add_world(host->exchange, &plan.conditions, host->now_t),
                    .timeline = timeline_create()};
    world_set_clock(self->world, (world_clock){.t = host->now_t, .is_paused = is_paused, .stage = self->number});
    for (size_t index = 0; index < host->parts.count; index++) {
        const school_part *part = &host->parts.items[index];
        if (part->open_stage != NULL && !part->open_stage(part->context, self, err)) {
            close_for_parts(self, index + 1);
            return NULL;
        }
    }
    timeline_keep_up(self);
    return self;
}

void stage_close(stage *self)
{
    close_for_parts(self, self->school->parts.count);
}

void stage_add_source(stage *self, const char *name, entity_source source)
{
    self->sources = g_memdup2(&(named_source){self->sources, name, source.context}, sizeof(named_source));
    world_add_source(self->world, source);
}

void *stage_find_source(const stage *self, const char *name)
{
    for (const named_source *source = self->sources; source != NULL; source = source->next)
        if (strcmp(source->name, name) == 0)
            return source->context;
    return NULL;
}

double stage_world_t(const stage *self)
{
    return world_clock_at(world_clock_of(self->world), self->school->now_t);
}

void stage_set_paused(stage *self, bool is_paused)
{
    if (self->has_ended || is_paused == world_clock_of(self->world)->is_paused)
        return;
    world_set_paused(self->world, is_paused, self->school->now_t);
    school_announce(self->school, (happening){.kind = is_paused ? "pause" : "resume", .stage = self});
}

void stage_end(stage *self)
{
    if (self->has_ended)
        return;
    self->has_ended = true;
    world_set_paused(self->world, true, self->school->now_t);
    school_announce(self->school, (happening){.kind = "end", .stage = self});
}

void stage_set_conditions(stage *self, world_conditions conditions)
{
    world_set_conditions(self->world, conditions, self->school->now_t);
    json_t *details = json_pack("{sf sf sf}", "hour", conditions.hour, "rain", conditions.rain, "fog", conditions.fog);
    school_announce(self->school, (happening){.kind = "conditions", .stage = self, .details = details});
}
