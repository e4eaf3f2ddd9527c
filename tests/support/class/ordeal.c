#include "support/class/ordeal.h"

#include "base/random.h"
#include "protocol/message.h"
#include "record/scribe.h"
#include "recording/writer.h"
#include "support/class/classroom.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <inttypes.h>
#include <unistd.h>

#define STEP_S 0.02
#define PUBLISH_INTERVAL_S 0.2
#define LONGEST_FAULT_S 5.0
#define CALM_S (FIRST_PACKET_LIMIT_S + 3) /* a station may have been welcomed by a hub that then died */
#define PARKED_S 2.0
#define WORST_DELAY_S 0.3
#define WORST_LOSS 0.1
#define CLOCK_TOLERANCE_S 0.1

enum {
    MOST_PUPILS = 4,
    FAULTS = 4,
    BATCHES_IN_THE_DISKS_QUEUE = 2,
};

typedef struct driver {
    pupil *pupil;
    size_t number;
    uint32_t first_id;
    bool is_parked;
    double x, published_s;
    entity_record record;
} driver;

typedef struct ordeal {
    uint64_t seed;
    random_source random;
    classroom *room;
    size_t driver_count;
    driver drivers[MOST_PUPILS];

    /* The disk is slow, so that killing the hub loses batches that it has been handed. */
    GPtrArray *paths;
    recording_writer *writer;
    GQueue unwritten;
    uint64_t written_count;
} ordeal;

static void free_batch(void *batch)
{
    recording_batch_release(batch);
    g_free(batch);
}

static void hand_over(void *context, recording_batch *batch)
{
    ordeal *self = context;
    g_queue_push_tail(&self->unwritten, g_memdup2(batch, sizeof *batch));
    *batch = (recording_batch){0};
    if (self->unwritten.length <= BATCHES_IN_THE_DISKS_QUEUE)
        return;
    recording_batch *oldest = g_queue_pop_head(&self->unwritten);
    error err;
    assert_that(recording_writer_add(self->writer, oldest, &err), "%s", err.message);
    free_batch(oldest);
    self->written_count++;
}

static uint64_t count_written(void *context)
{
    return ((const ordeal *)context)->written_count;
}

static void pull_the_plug(ordeal *self)
{
    error err;
    g_queue_clear_full(&self->unwritten, free_batch);
    self->written_count = 0;
    assert_that(self->writer == NULL || recording_writer_finish(self->writer, &err), "%s", err.message);
}

static void start_recording(void *context, school *host)
{
    ordeal *self = context;
    pull_the_plug(self);
    char *path = g_strdup_printf("/dev/shm/causeway-ordeal-%d-%u" RECORDING_SUFFIX, getpid(), self->paths->len);
    g_ptr_array_add(self->paths, path);
    error err;
    self->writer = recording_writer_create(path, "ordeal", &err);
    assert_that(self->writer != NULL, "%s", err.message);
    scribe_join_school(host, (scribe_outlet){self, hand_over, count_written});
}

static void ignore_news(__attribute__((unused)) void *context, __attribute__((unused)) const news *item)
{
}

/* A sample's y is its driver's number, and its x counts that driver's samples. */
static const entity_record *drive(void *context, double monotonic_s)
{
    driver *self = context;
    motion_state state = {.t = clock_line_t(&self->pupil->known.view.clock, monotonic_s),
                          .position = {self->x, (double)self->number, 0}};
    if (!self->is_parked) {
        session_add_sample(self->pupil->session, &(drive_sample){.motion = state, .lane = CITY_NONE}, monotonic_s);
        self->x++;
    }
    if (monotonic_s < self->published_s + PUBLISH_INTERVAL_S)
        return NULL;
    self->published_s = monotonic_s;
    state.position.x /= 100;
    self->record = entity_record_quantise(&(entity_record){.level = INTEREST_SENSITIVE, .state = state});
    return &self->record;
}

static void set_quality(const driver *affected, channel_quality quality)
{
    channel_set_quality(affected->pupil->up, quality);
    channel_set_quality(affected->pupil->down, quality);
}

static channel_quality draw_quality(ordeal *self)
{
    double delay_s = random_between(&self->random, 0, WORST_DELAY_S);
    return (channel_quality){delay_s, random_between(&self->random, 0, delay_s / 4),
                             random_between(&self->random, 0, WORST_LOSS)};
}

static void inflict_fault(ordeal *self, ordeal_tally *tally)
{
    enum {
        PARTITION,
        CUT,
        SLEEP,
        RESTART,
        KINDS
    } kind = random_bits(&self->random) % KINDS;
    driver *victim = &self->drivers[random_bits(&self->random) % self->driver_count];
    double duration_s = random_between(&self->random, 0, LONGEST_FAULT_S);
    if (kind == PARTITION) {
        channel_set_quality(random_bits(&self->random) % 2 ? victim->pupil->up : victim->pupil->down,
                            (channel_quality){.loss_share = 1});
        classroom_run(self->room, duration_s);
        set_quality(victim, draw_quality(self));
    } else if (kind == CUT) {
        classroom_cut(self->room, victim->pupil);
    } else if (kind == SLEEP) {
        classroom_suspend(self->room, victim->pupil, duration_s);
    } else {
        classroom_restart_hub(self->room);
    }
    tally->partitions += kind == PARTITION || kind == CUT;
    tally->sleeps += kind == SLEEP;
    tally->restarts += kind == RESTART;
    classroom_command(self->room, "{\"do\": \"conditions\", \"hour\": %d}", (int)(random_bits(&self->random) % 24));
    classroom_run(self->room, random_between(&self->random, 0, LONGEST_FAULT_S / 2));
}

#define EXPECT(condition)                                                                                              \
    assert_that(condition, "seed %" PRIu64 ", driver %zu: %s does not hold", self->seed, one->number, #condition)

static void check_agreement(const ordeal *self, const driver *one)
{
    const ledger *known = &one->pupil->known;
    const ledger *first = &self->drivers[0].pupil->known;
    EXPECT(known->view.link_state == LINK_CONNECTED);
    EXPECT(known->view.own.id == one->first_id);
    EXPECT(fabs(classroom_clock_error_s(self->room, one->pupil)) < CLOCK_TOLERANCE_S);
    EXPECT(known->view.conditions.hour == first->view.conditions.hour &&
           known->view.world_clock.t == first->view.world_clock.t);
    EXPECT(known->entries.count == self->driver_count - 1);
    for (const driver *other = self->drivers; other < self->drivers + self->driver_count; other++) {
        const ledger_entry *seen = ledger_find(known, other->pupil->known.view.own.id);
        EXPECT(other == one ||
               (seen != NULL && fabs(seen->record.state.position.x - other->record.state.position.x) < 0.05 &&
                fabs(seen->record.state.position.y - (double)other->number) < 0.05));
    }
}

static void tick_off_samples(const char *path, GHashTable *found)
{
    error err;
    recording *kept = recording_open(path, &err);
    assert_that(kept != NULL, "%s", err.message);
    const recording_contents *contents = recording_contents_of(kept);
    for (const recorded_driver *who = contents->drivers; who < contents->drivers + contents->driver_count; who++) {
        sample_run run = {0};
        double after_t = -INFINITY;
        while (recording_samples_after(kept, who, after_t, &run, &err) && run.count > 0) {
            for (const drive_sample *sample = run.items; sample < run.items + run.count; sample++)
                g_hash_table_add(found, GSIZE_TO_POINTER(lround(sample->motion.position.x * MOST_PUPILS +
                                                                sample->motion.position.y)));
            after_t = run.items[run.count - 1].motion.t;
        }
    }
    recording_close(kept);
}

static void check_samples(const ordeal *self, const driver *one, GHashTable *found, ordeal_tally *tally)
{
    session_counts counts = session_count(one->pupil->session);
    EXPECT(counts.samples_acknowledged == counts.samples_added && counts.samples_added > 0);
    for (size_t sample = 0; sample < counts.samples_acknowledged; sample++)
        EXPECT(g_hash_table_contains(found, GSIZE_TO_POINTER(sample * MOST_PUPILS + one->number)));
    tally->acknowledged_samples += counts.samples_acknowledged;
}

static void seat_drivers(ordeal *self)
{
    self->driver_count = 2 + random_bits(&self->random) % (MOST_PUPILS - 1);
    for (size_t number = 0; number < self->driver_count; number++) {
        driver *added = &self->drivers[number];
        *added = (driver){.number = number, .published_s = -INFINITY};
        added->pupil = classroom_add(
            self->room, &(pupil_options){.quality = draw_quality(self), .pilot = {added, ignore_news, drive, NULL}});
    }
    classroom_run(self->room, LONGEST_FAULT_S);
    for (driver *one = self->drivers; one < self->drivers + self->driver_count; one++)
        one->first_id = session_welcome(one->pupil->session)->identity.id;
}

static void calm_down(ordeal *self)
{
    for (driver *one = self->drivers; one < self->drivers + self->driver_count; one++)
        set_quality(one, (channel_quality){0});
    classroom_run(self->room, CALM_S);
    for (driver *one = self->drivers; one < self->drivers + self->driver_count; one++) {
        one->is_parked = true;
        session_flush_samples(one->pupil->session);
    }
    classroom_run(self->room, PARKED_S);
}

uint64_t ordeal_run(uint64_t seed, ordeal_tally *tally)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    ordeal self = {.seed = seed, .random = {seed}, .paths = paths};
    self.room = classroom_create(&(classroom_options){.seed = seed,
                                                      .step_s = STEP_S,
                                                      .city = source_path("tests/samples/version-1.city"),
                                                      .add_parts = start_recording,
                                                      .context = &self});
    seat_drivers(&self);
    for (int count = 0; count < FAULTS; count++)
        inflict_fault(&self, tally);
    calm_down(&self);

    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    pull_the_plug(&self);
    for (size_t index = 0; index < paths->len; index++) {
        tick_off_samples(paths->pdata[index], found);
        unlink(paths->pdata[index]);
    }
    for (size_t number = 0; number < self.driver_count; number++) {
        check_agreement(&self, &self.drivers[number]);
        check_samples(&self, &self.drivers[number], found, tally);
    }
    uint64_t hash = classroom_hash(self.room);
    classroom_free(self.room);
    g_queue_clear_full(&self.unwritten, free_batch);
    return hash;
}
