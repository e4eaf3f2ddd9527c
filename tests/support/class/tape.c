#include "support/class/tape.h"

#include "record/scribe.h"
#include "recording/writer.h"
#include "support/testing.h"

#include <glib.h>

struct tape {
    recording_writer *writer;
    uint64_t batches;
};

tape *tape_open(const char *path)
{
    error err;
    recording_writer *writer = recording_writer_create(path, "", &err);
    assert_that(writer != NULL, "%s", err.message);
    return g_memdup2(&(tape){.writer = writer}, sizeof(tape));
}

static void write_batch(void *context, recording_batch *batch)
{
    tape *self = context;
    error err;
    assert_that(recording_writer_add(self->writer, batch, &err), "%s", err.message);
    recording_batch_empty(batch);
    self->batches++;
}

static uint64_t count_batches(void *context)
{
    return ((const tape *)context)->batches;
}

void tape_join_school(void *self, school *host)
{
    scribe_join_school(host, (scribe_outlet){self, write_batch, count_batches});
}

void tape_finish(tape *self)
{
    error err;
    assert_that(recording_writer_finish(self->writer, &err), "%s", err.message);
    g_free(self);
}
