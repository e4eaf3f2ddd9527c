#include "record/scribe.h"

#include "record/journal.h"
#include "record/stints.h"
#include "record/tracker.h"

#include <glib.h>

#define TIMING_INTERVAL_S 1.0

typedef struct waiting_receipt {
    uint64_t batch_number; /* from 1 */
    sample_receipt receipt;
} waiting_receipt;

struct scribe {
    school *host;
    scribe_outlet outlet;
    sample_feed *samples;
    recording_batch batch;
    uint64_t batches_closed;
    double closed_t;
    journal_clock journal;
    stint_book stints;
    ARRAY(tracker *) trackers;
    ARRAY(waiting_receipt) receipts;
};

static void note_down(scribe *self, journal_entry entry)
{
    journal_write(&self->journal, &entry, &self->batch.journal);
}

void scribe_close_batch(scribe *self)
{
    self->batches_closed++;
    for (sample_receipt receipt; sample_feed_next_receipt(self->samples, &receipt);)
        ARRAY_PUSH(&self->receipts, (waiting_receipt){self->batches_closed, receipt});
    self->batch.t = self->closed_t = school_time(self->host);
    self->outlet.hand_over(self->outlet.context, &self->batch);

    stint_book_prune(&self->stints, self->host);
    for (size_t index = self->trackers.count; index-- > 0;)
        if (tracker_stage(self->trackers.items[index]) == NULL) {
            tracker_free(self->trackers.items[index]);
            self->trackers.items[index] = self->trackers.items[--self->trackers.count];
        }
}

static void send_receipts(scribe *self)
{
    uint64_t done = self->outlet.count_done(self->outlet.context);
    size_t count = 0;
    for (; count < self->receipts.count && self->receipts.items[count].batch_number <= done; count++) {
        note_down(self, (journal_entry){.kind = JOURNAL_RECEIPT, .receipt = self->receipts.items[count].receipt});
        sample_feed_send_receipt(self->samples, self->receipts.items[count].receipt);
    }
    self->receipts.count -= count;
    if (count > 0)
        memmove(self->receipts.items, self->receipts.items + count, self->receipts.count * sizeof(waiting_receipt));
}

/* A batch ends between two inputs, so that its journal accounts for exactly what else is in it. */
static void take_input(void *context, const school_input *input)
{
    scribe *self = context;
    if (input->kind == INPUT_ADVANCE) {
        if (input->t - self->closed_t >= BATCH_INTERVAL_S)
            scribe_close_batch(self);
        send_receipts(self);
    }
    note_down(self, (journal_entry){.kind = JOURNAL_INPUT, .input = *input});
}

static bool open_stage(void *context, stage *opened, G_GNUC_UNUSED error *err)
{
    scribe *self = context;
    ARRAY_PUSH(&self->trackers, tracker_create(opened, &self->batch));
    return true;
}

static void close_stage(void *context, stage *closed)
{
    const scribe *self = context;
    for (size_t index = 0; index < self->trackers.count; index++)
        if (tracker_stage(self->trackers.items[index]) == closed)
            tracker_end(self->trackers.items[index]);
}

static void note_seating(void *context, seat *who, G_GNUC_UNUSED bool is_back)
{
    scribe *self = context;
    stint_book_keep_up(&self->stints, who, &self->batch);
}

static void take_samples(void *context, uint32_t driver_id, sample_run samples, G_GNUC_UNUSED double now_t)
{
    scribe *self = context;
    note_down(self, (journal_entry){.kind = JOURNAL_SAMPLES,
                                    .sample_count = (uint32_t)samples.count,
                                    .first_sample_t = samples.items[0].motion.t});
    for (size_t first = 0, end = 0; first < samples.count; first = end) {
        const stint *owner = stint_book_find_for(&self->stints, driver_id, &samples.items[first]);
        while (end < samples.count && stint_book_find_for(&self->stints, driver_id, &samples.items[end]) == owner)
            end++;
        if (owner != NULL)
            recording_batch_add_samples(&self->batch, owner->driver, (sample_run){samples.items + first, end - first});
    }
}

static double figure_of(const json_t *health, const char *key)
{
    const json_t *figure = json_object_get(health, key);
    return json_is_number(figure) ? json_number_value(figure) : NAN;
}

static void take_health(void *context, seat *who, note report, double now_t)
{
    scribe *self = context;
    stint *current = report.kind == REPORT_HEALTH ? stint_book_find(&self->stints, who->identity.id, now_t) : NULL;
    if (current == NULL || now_t < current->next_timing_t)
        return;
    current->next_timing_t = fmax(current->next_timing_t + TIMING_INTERVAL_S, now_t);
    const json_t *health = seat_health(who);
    ARRAY_PUSH(&self->batch.timings, (recorded_timing){.driver = current->driver,
                                                       .t = now_t,
                                                       .frame_rate = figure_of(health, "fps"),
                                                       .frame_ms = figure_of(health, "slowest_frame_ms"),
                                                       .tick_late_ms = figure_of(health, "tick_late_ms"),
                                                       .rtt_ms = 2 * seat_delay_s(who) * MS_PER_S});
}

static void take_happening(void *context, const happening *what)
{
    scribe *self = context;
    const stint *subject = NULL;
    if (what->seat != NULL) {
        /* Other parts hear of a seating first, and may have something to announce about it. */
        stint_book_keep_up(&self->stints, what->seat, &self->batch);
        subject = stint_book_find(&self->stints, what->seat->identity.id, what->t);
    }
    bool is_nameless = what->seat != NULL && subject == NULL;
    json_auto_t *details = is_nameless ? json_copy(what->details) : json_incref(what->details);
    if (is_nameless)
        json_object_set_new(details, "station_name", json_string(what->seat->identity.name));

    uint32_t stage_number = what->stage != NULL ? what->stage->number : 0;
    recording_batch_add_event(
        &self->batch, &(recorded_event){.t = what->t,
                                        .world_t = what->world_t,
                                        .attempt = what->attempt,
                                        .stage = subject != NULL && what->stage != NULL ? subject->stage : stage_number,
                                        .driver = subject != NULL ? subject->driver : 0,
                                        .kind = what->kind,
                                        .has_place = what->has_place,
                                        .place = what->place,
                                        .details = details});
}

static void describe_seat(void *context, const seat *who, json_t *state)
{
    scribe *self = context;
    const stint *current = stint_book_find(&self->stints, who->identity.id, INFINITY);
    if (current != NULL)
        json_object_set_new(state, "driver", json_integer(current->driver));
}

static void release(void *context)
{
    scribe *self = context;
    note_down(self, (journal_entry){.kind = JOURNAL_END});
    scribe_close_batch(self);
    sample_feed_unsubscribe(self->samples, self);
    recording_batch_release(&self->batch);
    stint_book_release(&self->stints);
    ARRAY_FREE(&self->trackers);
    ARRAY_FREE(&self->receipts);
    g_free(self);
}

scribe *scribe_join_school(school *host, scribe_outlet outlet)
{
    scribe *self = g_new(scribe, 1);
    *self = (scribe){.host = host, .outlet = outlet, .samples = sample_feed_join_school(host)};
    sample_feed_leave_receipts(self->samples);
    sample_feed_subscribe(self->samples, (sample_subscriber){self, take_samples});
    note_down(self, (journal_entry){
                        .kind = JOURNAL_BEGINNING, .run = school_run(host), .is_private = school_is_private(host)});
    school_add_part(host, (school_part){.name = "scribe",
                                        .context = self,
                                        .open_stage = open_stage,
                                        .close_stage = close_stage,
                                        .seated = note_seating,
                                        .reported = take_health,
                                        .happened = take_happening,
                                        .took = take_input,
                                        .describe_seat = describe_seat,
                                        .free = release});
    return self;
}
