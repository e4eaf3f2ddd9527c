/* The journal: everything that a school took in, as bytes, so that the same build can run the session again. Its
 * layout is the build's own, and may change at any time. No I/O. */
#pragma once

#include "record/sample_feed.h"
#include "telemetry/columns.h"

typedef enum journal_kind {
    JOURNAL_BEGINNING,
    JOURNAL_INPUT,
    JOURNAL_SAMPLES, /* which samples the packet before held; they are in the recording, so the packet is blank there */
    JOURNAL_RECEIPT,
    JOURNAL_END, /* the hub ended in good order */
    JOURNAL_KIND_COUNT,
} journal_kind;

typedef struct journal_entry {
    journal_kind kind;
    uint64_t run;    /* JOURNAL_BEGINNING */
    bool is_private; /* JOURNAL_BEGINNING */
    school_input input;
    join_request join; /* what `input.join` is to point to, after reading */
    uint32_t sample_count;
    double first_sample_t;
    sample_receipt receipt;
} journal_entry;

/* Times are stored as steps from the last. One of these follows a journal from its start; it begins as zero. */
typedef struct journal_clock {
    int64_t steps;
} journal_clock;

void journal_write(journal_clock *self, const journal_entry *entry, byte_array *bytes);

/* The entry points into the reader's bytes. False when they are malformed. */
bool journal_read(journal_clock *self, wire_reader *reader, journal_entry *entry);

/* Names the running program, for the caller to g_free. */
char *journal_build_name(void);
