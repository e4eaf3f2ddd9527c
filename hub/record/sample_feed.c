#include "record/sample_feed.h"

#include "telemetry/formats.h"
#include "telemetry/outbox.h"

#include <glib.h>

#define PART_NAME "samples"
#define RECEIPT_INTERVAL_S 0.2

/* A station's clock is out by less than this. */
#define FURTHEST_AHEAD_S 2.0

typedef struct sender {
    uint32_t id;
    uint32_t next_number;
    bool is_owed_receipt, has_newest;
    drive_sample newest;
    const school_city *city; /* NULL until it has been on a stage */
    double city_since_t;
} sender;

struct sample_feed {
    school *host;
    column_coder *coder;
    ARRAY(sender) senders;
    ARRAY(sample_subscriber) subscribers;
    bool leaves_receipts;
    double attended_t;
};

static sender *find_sender(const sample_feed *self, uint32_t id)
{
    for (size_t index = 0; index < self->senders.count; index++)
        if (self->senders.items[index].id == id)
            return &self->senders.items[index];
    return NULL;
}

static sender *sender_of(sample_feed *self, uint32_t id)
{
    if (find_sender(self, id) == NULL)
        ARRAY_PUSH(&self->senders, (sender){.id = id});
    return find_sender(self, id);
}

static void note_city(void *context, seat *who, G_GNUC_UNUSED bool is_back)
{
    sample_feed *self = context;
    sender *from = sender_of(self, who->identity.id);
    if (from->city != NULL && from->city != who->stage->city)
        from->city_since_t = school_time(self->host);
    from->city = who->stage->city;
}

void sample_feed_replay(sample_feed *self, uint32_t driver_id, sample_run samples, double now_t)
{
    sender *from = sender_of(self, driver_id);
    from->newest = samples.items[samples.count - 1];
    from->has_newest = true;
    for (size_t index = 0; index < self->subscribers.count; index++)
        self->subscribers.items[index].take(self->subscribers.items[index].context, driver_id, samples, now_t);
}

/* Whatever the station says, times rise and a lane is one of the city's. */
static void make_safe(const sender *from, drive_sample *samples, size_t count, double now_t)
{
    double last_t = from->has_newest ? from->newest.motion.t : -INFINITY;
    for (drive_sample *sample = samples; sample < samples + count; sample++) {
        double t = fmin(sample->motion.t, now_t + FURTHEST_AHEAD_S);
        sample->motion.t = last_t = time_as_kept(fmax(t, last_t + 1 / TIME_STEPS_PER_S));
        const city *town = from->city->town;
        if (town == NULL || sample->lane >= town->lane_count || last_t < from->city_since_t)
            sample->lane = CITY_NONE;
    }
}

/* A station that loads another city waits in no world, and that is no part of either drive. One that is only on its
 * way back to its own world stands where that world's clock last was. Returns how many samples are left. */
static size_t leave_out_waiting(const sender *from, const stage *home, drive_sample *samples, size_t count)
{
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        const drive_sample *last = kept > 0 ? &samples[kept - 1] : &from->newest;
        drive_sample next = samples[index];
        if (next.stage == 0 && last->stage != 0) {
            if (home == NULL || home->number != last->stage)
                continue;
            next.stage = last->stage;
            next.attempt = last->attempt;
            next.world_t = last->world_t;
        }
        samples[kept++] = next;
    }
    return kept;
}

static void take_parcel(void *context, seat *who, note report, double now_t)
{
    sample_feed *self = context;
    if (report.kind != REPORT_SAMPLES || !who->identity.is_driver)
        return;
    drive_sample samples[SAMPLES_PER_PARCEL];
    size_t count = columns_count(&sample_format, report.bytes, report.size);
    if (count > SAMPLES_PER_PARCEL || !columns_decode(self->coder, &sample_format, report.bytes, report.size, samples))
        return;

    sender *from = sender_of(self, who->identity.id);
    from->is_owed_receipt = true;
    if (samples[0].number < from->next_number)
        return;
    from->next_number = samples[count - 1].number + 1;
    /* One that has not been on a stage is still driving in the city of an earlier hub. */
    if (from->city == NULL)
        return;
    count = leave_out_waiting(from, who->stage, samples, count);
    make_safe(from, samples, count, now_t);
    if (count > 0)
        sample_feed_replay(self, from->id, (sample_run){samples, count}, now_t);
}

void sample_feed_leave_receipts(sample_feed *self)
{
    self->leaves_receipts = true;
}

bool sample_feed_next_receipt(sample_feed *self, sample_receipt *receipt)
{
    for (size_t index = 0; index < self->senders.count; index++) {
        sender *from = &self->senders.items[index];
        if (from->is_owed_receipt) {
            from->is_owed_receipt = false;
            *receipt = (sample_receipt){from->id, from->next_number};
            return true;
        }
    }
    return false;
}

void sample_feed_send_receipt(sample_feed *self, sample_receipt receipt)
{
    seat *receiver = school_find_seat(self->host, receipt.driver_id);
    uint32_t number = GUINT32_TO_LE(receipt.next_number);
    if (receiver != NULL)
        seat_order(receiver, ORDER_RECEIPT, &number, sizeof number);
}

static void attend(void *context, double now_t)
{
    sample_feed *self = context;
    if (now_t - self->attended_t < RECEIPT_INTERVAL_S)
        return;
    self->attended_t = now_t;
    for (sample_receipt receipt; !self->leaves_receipts && sample_feed_next_receipt(self, &receipt);)
        sample_feed_send_receipt(self, receipt);
    for (size_t index = self->senders.count; index-- > 0;)
        if (school_find_seat(self->host, self->senders.items[index].id) == NULL)
            self->senders.items[index] = self->senders.items[--self->senders.count];
}

static void release(void *context)
{
    sample_feed *self = context;
    column_coder_free(self->coder);
    ARRAY_FREE(&self->senders);
    ARRAY_FREE(&self->subscribers);
    g_free(self);
}

sample_feed *sample_feed_join_school(school *host)
{
    sample_feed *self = school_find_part(host, PART_NAME);
    if (self != NULL)
        return self;
    self = g_new0(sample_feed, 1);
    self->host = host;
    self->coder = column_coder_create();
    school_add_part(host, (school_part){.name = PART_NAME,
                                        .context = self,
                                        .seated = note_city,
                                        .reported = take_parcel,
                                        .tick = attend,
                                        .free = release});
    return self;
}

void sample_feed_subscribe(sample_feed *self, sample_subscriber subscriber)
{
    ARRAY_PUSH(&self->subscribers, subscriber);
}

void sample_feed_unsubscribe(sample_feed *self, const void *context)
{
    size_t kept = 0;
    for (size_t index = 0; index < self->subscribers.count; index++)
        if (self->subscribers.items[index].context != context)
            self->subscribers.items[kept++] = self->subscribers.items[index];
    self->subscribers.count = kept;
}
