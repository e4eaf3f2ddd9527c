/* Which of a recording's drivers each seat was, and from when. Samples and faults reach the hub late, so they must be
 * filed by their own times. Private to this folder. */
#pragma once

#include "recording/batch.h"
#include "school/school.h"

typedef struct stint {
    uint32_t seat_id, driver, stage;
    double since_t, next_timing_t;
    char *name, *pupil;
} stint;

/* The zero value is empty. */
typedef struct stint_book {
    ARRAY(stint) stints; /* in order of beginning */
    uint32_t last_driver;
} stint_book;

/* Begins a new driver in the batch if the seat has another stage or person than before. */
void stint_book_keep_up(stint_book *self, const seat *who, recording_batch *batch);

/* The seat's stint at `t`, or else its first. NULL when it has none. */
stint *stint_book_find(stint_book *self, uint32_t seat_id, double t);

/* The same, but a sample that names its stage goes with that: a station hears of a new stage some time after the hub.
 */
stint *stint_book_find_for(stint_book *self, uint32_t seat_id, const drive_sample *sample);

/* Forgets the seats that are gone. */
void stint_book_prune(stint_book *self, const school *host);
void stint_book_release(stint_book *self);
