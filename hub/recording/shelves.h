/* The streams of a recording that are stored as blocks. Private to this folder.
 *
 * Long blocks pack well, but a crash must cost under a second. So each batch adds a short draft, and when a long block
 * is complete it takes the place of its drafts. A reader need not tell the two apart. */
#pragma once

#include "recording/database.h"
#include "recording/recording.h"
#include "telemetry/formats.h"

#include <glib.h>

typedef ARRAY(track_point) track_points;

typedef struct shelving {
    database *file;
    column_coder *coder;
    byte_array block;
} shelving;

typedef struct sample_shelf {
    uint32_t driver;
    ARRAY(drive_sample) samples;
    size_t drafted;
} sample_shelf;

void sample_shelf_add(sample_shelf *self, shelving *to, sample_run samples);
void sample_shelf_draft(sample_shelf *self, shelving *to);
void sample_shelf_seal(sample_shelf *self, shelving *to);

typedef struct track_shelf {
    uint32_t stage;
    int64_t page;
    track_points points;
    size_t drafted;
} track_shelf;

static inline int64_t track_page_of(double t)
{
    return (int64_t)floor(t / TRACK_PAGE_S);
}

/* Puts each thing's points together, and keeps their order. */
void track_points_sort(track_points *self);

/* Seals the page if `t` is past it, and begins the next with what is still there. */
void track_shelf_turn_to(track_shelf *self, shelving *to, double t);
void track_shelf_draft(track_shelf *self, shelving *to);
void track_shelf_seal(track_shelf *self, shelving *to);

typedef struct journal_shelf {
    uint64_t position; /* of the first of `bytes` */
    byte_array bytes;
    size_t drafted;
} journal_shelf;

void journal_shelf_draft(journal_shelf *self, shelving *to);
void journal_shelf_seal(journal_shelf *self, shelving *to);
