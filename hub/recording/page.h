/* Ten seconds of a stage's tracks, ready for asking what was near a place. Private to this folder. */
#pragma once

#include "recording/hindsight.h"
#include "recording/shelves.h"

/* One thing's points in the page, oldest first. */
typedef struct trail {
    const track_point *points;
    size_t count;
    xy low, high; /* of a box that it stays within */
} trail;

/* A recording holds the last few that were asked for, so that those who go through it in step decode each once. The
 * zero value is empty. */
typedef struct track_page {
    const recorded_stage *stage;
    int64_t number;
    uint64_t loadings; /* how often it has been filled */
    track_points points;
    ARRAY(trail) trails;
} track_page;

/* One asker's part of a page. The zero value is empty. */
typedef struct page_view {
    const track_page *page;
    uint64_t loading;
    ARRAY(const trail *) near; /* those that come within `searched`, in order of id */
    sight_range searched;
} page_view;

/* Turns to the page that holds `t`. Until the recording's next use, `near` holds at least all that come within the
 * range. */
void page_view_focus(page_view *self, recording *source, const recorded_stage *stage, double t, sight_range range);
void track_page_release(track_page *self);
