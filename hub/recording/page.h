/* Ten seconds of a stage's tracks, ready for asking what was near a place. Private to this folder. */
#pragma once

#include "recording/hindsight.h"
#include "recording/reader.h"

/* One thing's points in the page, oldest first. */
typedef struct trail {
    const track_point *points;
    size_t count;
    xy low, high; /* of a box that it stays within */
} trail;

/* The zero value is empty. */
typedef struct track_page {
    bool is_loaded;
    int64_t number;
    track_points points;
    ARRAY(trail) trails;
    ARRAY(const trail *) near; /* those that come within `searched`, in order of id */
    sight_range searched;
} track_page;

/* Turns to the page that holds `t`. Afterwards `near` holds at least all that come within the range. */
void track_page_focus(track_page *self, recording *source, const recorded_stage *stage, double t, sight_range range);
void track_page_release(track_page *self);
