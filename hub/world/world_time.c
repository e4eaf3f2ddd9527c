/* A world's clock and conditions: pausing, saving and rewinding. */
#include "world/world_state.h"

typedef struct source_save {
    void *state; /* NULL for a source that cannot be rewound */
    void (*discard)(void *state);
} source_save;

struct world_save {
    world_conditions conditions;
    size_t source_count;
    source_save sources[];
};

const world_clock *world_clock_of(const world *self)
{
    return &self->clock;
}

const world_conditions *world_conditions_of(const world *self)
{
    return &self->conditions;
}

void world_add_tap(world *self, world_tap tap)
{
    ARRAY_PUSH(&self->taps, tap);
    if (tap.changed != NULL)
        tap.changed(tap.context, &self->clock, &self->conditions, self->now_t);
}

static void say_change(world *self, double now_t)
{
    for (size_t index = 0; index < self->participants.count; index++) {
        conversation *talk = &observer_feed(self->participants.items[index]->observer)->conversation;
        conversation_say(talk, &(message){.kind = MESSAGE_CONDITIONS, .conditions = self->conditions});
        conversation_say(talk, &(message){.kind = MESSAGE_WORLD_CLOCK, .world_clock = self->clock});
    }
    TELL_TAPS(self, changed, &self->clock, &self->conditions, now_t);
}

void world_set_paused(world *self, bool is_paused, double now_t)
{
    if (is_paused == self->clock.is_paused)
        return;
    self->clock = (world_clock){now_t, fmax(0, world_clock_at(&self->clock, now_t)), self->clock.attempt, is_paused,
                                self->clock.stage};
    say_change(self, now_t);
}

void world_set_clock(world *self, world_clock clock)
{
    self->clock = clock;
    say_change(self, clock.t);
}

void world_set_conditions(world *self, world_conditions conditions, double now_t)
{
    self->conditions = conditions;
    say_change(self, now_t);
}

world_save *world_save_now(const world *self)
{
    world_save *saved = g_malloc0(sizeof *saved + self->sources.count * sizeof(source_save));
    saved->conditions = self->conditions;
    saved->source_count = self->sources.count;
    for (size_t index = 0; index < self->sources.count; index++) {
        const entity_source *source = &self->sources.items[index];
        if (source->save != NULL)
            saved->sources[index] = (source_save){source->save(source->context), source->discard};
    }
    return saved;
}

void world_save_free(world_save *saved)
{
    for (size_t index = 0; index < saved->source_count; index++)
        if (saved->sources[index].state != NULL)
            saved->sources[index].discard(saved->sources[index].state);
    g_free(saved);
}

void world_rewind(world *self, const world_save *saved, double world_t, double now_t)
{
    self->now_t = fmax(self->now_t, now_t);
    self->clock =
        (world_clock){now_t, world_t, (uint16_t)(self->clock.attempt + 1), self->clock.is_paused, self->clock.stage};
    self->conditions = saved->conditions;
    say_change(self, now_t);

    source_step step = world_describe_step(self);
    for (size_t index = 0; index < saved->source_count; index++)
        if (saved->sources[index].state != NULL)
            self->sources.items[index].restore(self->sources.items[index].context, saved->sources[index].state, self,
                                               &step);
}
