#include "record/recorder.h"

#include "base/log.h"
#include "record/journal.h"
#include "record/scribe.h"
#include "recording/writer.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MOST_WAITING_BATCHES = 600, /* two minutes of a disk that does not answer */
    MOST_SPARE_BATCHES = 4,
};

typedef struct recorder {
    school *host;
    char *path;
    recording_writer *writer; /* NULL when the file could not be made */
    pthread_t thread;
    GAsyncQueue *waiting, *spare; /* of batches; the recorder itself, in `waiting`, marks the end */
    uint64_t handed_over;
    _Atomic uint64_t done;
    char *_Atomic problem;
    bool has_announced, has_stage;
} recorder;

static void fail(recorder *self, const char *cause)
{
    g_autofree char *valid_cause = g_utf8_make_valid(cause, -1);
    char *problem = g_strconcat("THE RECORDING HAS STOPPED, and the session goes on without it: ", valid_cause, NULL);
    if (atomic_compare_exchange_strong(&self->problem, &(char *){NULL}, problem))
        log_notice("%s", problem);
    else
        g_free(problem);
}

static void free_batch(void *batch)
{
    recording_batch_release(batch);
    g_free(batch);
}

static void *write_batches(void *context)
{
    recorder *self = context;
    pthread_setname_np(pthread_self(), "recorder");
    /* So that waking it does not take the core from the relay. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    for (void *next; (next = g_async_queue_pop(self->waiting)) != self; self->done++) {
        error err;
        if (self->problem == NULL && !recording_writer_add(self->writer, next, &err))
            fail(self, err.message);
        recording_batch_empty(next);
        if (g_async_queue_length(self->spare) < MOST_SPARE_BATCHES)
            g_async_queue_push(self->spare, next);
        else
            free_batch(next);
    }
    return NULL;
}

static void hand_over(void *context, recording_batch *batch)
{
    recorder *self = context;
    self->has_stage |= batch->stages.count > 0;
    if (self->handed_over - self->done > MOST_WAITING_BATCHES)
        fail(self, "the disk does not keep up; choose another folder with --data");
    if (self->problem != NULL) {
        recording_batch_empty(batch);
        return;
    }
    recording_batch *carrier = g_async_queue_try_pop(self->spare);
    if (carrier == NULL)
        carrier = g_new0(recording_batch, 1);
    recording_batch empty = *carrier;
    *carrier = *batch;
    *batch = empty;
    self->handed_over++;
    g_async_queue_push(self->waiting, carrier);
}

/* With no recording, stations must still be let go on sending: the examiner needs their samples. */
static uint64_t count_done(void *context)
{
    const recorder *self = context;
    return self->problem != NULL ? UINT64_MAX : self->done;
}

static void announce_problem(void *context, G_GNUC_UNUSED double now_t)
{
    recorder *self = context;
    const char *problem = self->problem;
    if (problem == NULL || self->has_announced)
        return;
    self->has_announced = true;
    school_announce(self->host, (happening){.kind = "recording_failed", .details = json_pack("{ss}", "text", problem)});
}

static void describe(void *context, json_t *state)
{
    const recorder *self = context;
    g_autofree char *name = recording_name(self->path);
    json_object_set_new(state, "recording", json_string(name));
    if (self->problem != NULL)
        json_object_set_new(state, "recording_problem", json_string(self->problem));
}

static void finish(void *context)
{
    recorder *self = context;
    g_async_queue_push(self->waiting, self);
    pthread_join(self->thread, NULL);
    error err;
    if (self->writer != NULL && !recording_writer_finish(self->writer, &err))
        fail(self, err.message);
    if (self->writer != NULL && !self->has_stage)
        unlink(self->path);
    g_async_queue_unref(self->waiting);
    g_async_queue_unref(self->spare);
    g_free(self->problem);
    g_free(self->path);
    g_free(self);
}

void recorder_join_school(school *host, const char *path)
{
    recorder *self = g_new0(recorder, 1);
    self->host = host;
    self->path = g_strdup(path);
    self->waiting = g_async_queue_new();
    self->spare = g_async_queue_new_full(free_batch);
    g_autofree char *build = journal_build_name();
    error err;
    self->writer = recording_writer_create(path, build, &err);
    if (self->writer == NULL)
        fail(self, err.message);
    if (pthread_create(&self->thread, NULL, write_batches, self) != 0)
        g_error("cannot start the recorder's thread");

    /* Parts are freed in reverse, so the scribe's last batch comes before this one finishes. */
    school_add_part(
        host, (school_part){
                  .name = "recorder", .context = self, .tick = announce_problem, .describe = describe, .free = finish});
    scribe_join_school(host, (scribe_outlet){self, hand_over, count_done});
}
