/* An open recording. Private to this folder, and to the comparison that verifies one. */
#pragma once

#include "recording/batch.h"
#include "recording/page.h"
#include "recording/shelves.h"

/* A station is a little behind the hub, so near the turn of a page the two are on different ones. */
enum {
    PAGES_HELD = 2
};

typedef struct stage_extras {
    const char *city_hash;
    uint32_t lane_count;
    ARRAY(setting_entry) settings; /* in order of t */
} stage_extras;

typedef ARRAY(drive_sample) sample_block;

struct recording {
    database file;
    column_coder *coder;
    GStringChunk *texts;
    recording_contents contents;
    ARRAY(recorded_stage) stages;
    ARRAY(stage_extras) extras; /* by stage */
    ARRAY(recorded_driver) drivers;
    ARRAY(recorded_attempt) attempts;
    ARRAY(recorded_event) events;
    sample_block *blocks; /* by driver: the last that was read */
    track_page pages[PAGES_HELD];
};

/* A page of tracks, with each thing's points together. Failures go to the file. */
void recording_read_page(recording *self, const recorded_stage *stage, int64_t page, track_points *points);
