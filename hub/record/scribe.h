/* Turns all that goes on in a school into batches for a recording. No I/O, and little work: it only copies. */
#pragma once

#include "recording/batch.h"
#include "school/school.h"

#define BATCH_INTERVAL_S 0.2

typedef struct scribe scribe;

typedef struct scribe_outlet {
    void *context;

    /* Leaves the batch empty, and may swap its memory for another's. */
    void (*hand_over)(void *context, recording_batch *batch);

    /* How many of the batches so far are done with. Stations are then told that they may let those samples go. */
    uint64_t (*count_done)(void *context);
} scribe_outlet;

/* Call after the other parts have been added, and before the first "load". The school frees it, and it then hands over
 * a last batch, so the outlet must last until then. */
scribe *scribe_join_school(school *host, scribe_outlet outlet);

/* Hands over what there is. Call only between the school's inputs. */
void scribe_close_batch(scribe *self);
