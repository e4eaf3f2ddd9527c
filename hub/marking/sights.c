#include "marking/sights.h"

#include "protocol/message.h"
#include "sync/ghost.h"

void sights_free(sights *self)
{
    for (size_t index = 0; index < SIGHTS_KEPT; index++) {
        g_clear_pointer(&self->frames[index].things, g_array_unref);
        ARRAY_FREE(&self->frames[index].near);
    }
    ARRAY_FREE(&self->shown);
}

void sights_begin_frame(sights *self, double now_t, GArray *things)
{
    sight_frame *frame = &self->frames[self->frame_count++ % SIGHTS_KEPT];
    frame->t = now_t;
    g_clear_pointer(&frame->things, g_array_unref);
    frame->things = g_array_ref(things);
    frame->near.count = 0;
}

void sights_add(sights *self, uint32_t thing_index)
{
    ARRAY_PUSH(&self->frames[(self->frame_count - 1) % SIGHTS_KEPT].near, thing_index);
}

static const sight_frame *frame_known_by(const sights *self, double known_t)
{
    for (size_t back = 1; back <= self->frame_count && back <= SIGHTS_KEPT; back++) {
        const sight_frame *frame = &self->frames[(self->frame_count - back) % SIGHTS_KEPT];
        if (frame->t <= known_t)
            return frame;
    }
    return NULL;
}

road_users sights_at(sights *self, const drive_sample *sample)
{
    double t = sample->motion.t;
    const sight_frame *frame = frame_known_by(self, t - sample->hub_delay_s - sample->unheard_s);
    if (frame == NULL || sample->unheard_s > SILENCE_LIMIT_S)
        return (road_users){0};
    self->lags.mode = sample->time_mode;
    surface_set_hub_delay(&self->lags, sample->hub_delay_s);
    surface_advance(&self->lags, xy_of(sample->motion.position), t);
    self->shown.count = 0;
    for (size_t index = 0; index < frame->near.count; index++) {
        const sighted *thing = &g_array_index(frame->things, sighted, frame->near.items[index]);
        const motion_state *from = &thing->record.state;
        xy place = xy_add_scaled(xy_of(from->position), xy_of(from->velocity), t - from->t);
        double lag_s = sample->time_mode == TIME_UNSYNCHRONISED ? sample->hub_delay_s : surface_at(&self->lags, place);
        ARRAY_PUSH(&self->shown, (road_user){thing->record.id, thing->model, ghost_at(&thing->record, t - lag_s)});
    }
    return (road_users){self->shown.items, self->shown.count};
}
