#include "record/tracker.h"

#include <fcntl.h>
#include <glib.h>

struct tracker {
    const stage *tracked;
    recording_batch *batch;
    GHashTable *identities; /* by id */
};

static void take_arrival(void *context, const entity_identity *identity, G_GNUC_UNUSED double now_t)
{
    const tracker *self = context;
    g_hash_table_insert(self->identities, GUINT_TO_POINTER(identity->id), g_memdup2(identity, sizeof *identity));
}

static void add_point(const tracker *self, track_point point)
{
    const entity_identity *identity = g_hash_table_lookup(self->identities, GUINT_TO_POINTER(point.record.id));
    if (self->tracked == NULL || identity == NULL)
        return;
    point.model = (uint8_t)identity->model;
    point.is_driver = identity->is_driver;
    if (!point.record.has_colour)
        point.record.colour = identity->colour;
    const seat *owner = identity->is_driver ? school_find_seat(self->tracked->school, identity->id) : NULL;
    if (owner != NULL && !point.is_gone)
        point.delay_s = seat_delay_s(owner);
    ARRAY_PUSH(&self->batch->tracks, (track_entry){self->tracked->number, point});
}

static void take_record(void *context, const entity_record *record, double now_t)
{
    add_point(context, (track_point){.record = *record, .age_s = now_t - record->state.t});
}

static void take_departure(void *context, uint32_t id, double now_t)
{
    const tracker *self = context;
    add_point(self, (track_point){.record = {.id = id, .state.t = now_t}, .is_gone = true});
    g_hash_table_remove(self->identities, GUINT_TO_POINTER(id));
}

static void take_change(void *context, const world_clock *clock, const world_conditions *conditions, double now_t)
{
    const tracker *self = context;
    world_clock from_now = {now_t, world_clock_at(clock, now_t), clock->attempt, clock->is_paused, clock->stage};
    if (self->tracked != NULL)
        ARRAY_PUSH(&self->batch->settings, (setting_entry){self->tracked->number, from_now, *conditions});
}

static void take_present(void *context, const entity_identity *identity, const entity_record *record)
{
    const tracker *self = context;
    double now_t = school_time(self->tracked->school);
    take_arrival(context, identity, now_t);
    take_record(context, record, now_t);
}

/* The lesson's file may be changed or lost, so the recording keeps what was made of it. */
static void keep_scenario(const stage *tracked, recording_batch *batch)
{
    const stage_plan *plan = &tracked->plan;
    json_auto_t *details = json_pack("{sO sI sI sf sf sf}", "script", plan->script, "traffic",
                                     (json_int_t)plan->traffic, "seed", (json_int_t)plan->seed, "hour",
                                     plan->conditions.hour, "rain", plan->conditions.rain, "fog", plan->conditions.fog);
    recording_batch_add_event(batch, &(recorded_event){.t = school_time(tracked->school),
                                                       .stage = tracked->number,
                                                       .kind = "scenario",
                                                       .details = details});
}

tracker *tracker_create(stage *tracked, recording_batch *batch)
{
    tracker *self = g_new(tracker, 1);
    *self = (tracker){tracked, batch, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    const school_city *place = tracked->city;
    ARRAY_PUSH(&batch->stages,
               (stage_entry){.number = tracked->number,
                             .world = tracked->id,
                             .lane_count = place->town != NULL ? (uint32_t)place->town->lane_count : 0,
                             .t = school_time(tracked->school),
                             .city = place->offer.digest,
                             .city_file = fcntl(place->file, F_DUPFD_CLOEXEC, 0),
                             .city_name = g_strdup(tracked->plan.city),
                             .lesson = g_strdup(tracked->plan.lesson != NULL ? tracked->plan.lesson : "")});
    if (tracked->plan.script != NULL)
        keep_scenario(tracked, batch);
    world_visit_entities(tracked->world, take_present, self);
    world_add_tap(tracked->world, (world_tap){self, take_arrival, take_record, take_departure, take_change});
    return self;
}

void tracker_end(tracker *self)
{
    ARRAY_PUSH(&self->batch->ended_stages, self->tracked->number);
    self->tracked = NULL;
}

const stage *tracker_stage(const tracker *self)
{
    return self->tracked;
}

void tracker_free(tracker *self)
{
    g_hash_table_unref(self->identities);
    g_free(self);
}
